"""The evaluator: what it may read, and that its luck has a mean of zero."""

import json
from collections import Counter
from importlib.resources import files
from itertools import combinations, islice, pairwise
from random import Random

import numpy as np
import pytest

from domain.analysis.chances import chances, luck_of_draw, move_values
from domain.analysis.luck import tables_of
from domain.analysis.network import SCALE
from domain.games.registry import GAMES
from domain.log.chain import fact_of
from tests.bots.positions import TABLES, moments, opened, position

SMALL_TABLES = [("piou-piou", 2, None), ("piou-piou", 3, None), ("cluk-cluk", 3, "ordered")]


def dealt(table, seed=0):
    """(the state before a fact, its draws, the state after it) through a random game."""
    *_, (referee, _) = moments(*table, seed=seed)
    tables, evaluator = tables_of(referee.events), referee.table.game.evaluator
    for before, after, event in zip(tables, tables[1:], referee.events[1:], strict=False):
        if draws := list(evaluator.draws(before.state, fact_of(event))):
            yield before.state, draws, after.state


def weights_of(name):
    path = files("domain.analysis") / "weights" / GAMES[name].evaluator.weights
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", GAMES)
def test_no_inputs_can_overflow_a_packed_unit(name):
    weights, seats = weights_of(name), GAMES[name].seats[-1]
    table, own, every = (
        sum(np.max(rows, axis=0) for rows in weights[part]) for part in ("table", "own", "every")
    )
    first = np.maximum(table + own + seats * np.maximum(every, 0), 0)
    second = first @ (np.abs(weights["second_own"]) + seats * np.abs(weights["second_every"]))
    assert max(second + SCALE * np.abs(weights["second_bias"])) < 2**31


@pytest.mark.parametrize("name", GAMES)
def test_the_weights_have_a_row_for_each_value_of_each_input(name):
    evaluator, weights = GAMES[name].evaluator, weights_of(name)
    assert [*map(len, weights["table"])] == [*evaluator.table_inputs.values()]
    for part in ("own", "every"):
        assert [*map(len, weights[part])] == [*evaluator.seat_inputs.values()]


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_every_input_is_within_its_range(table):
    evaluator = GAMES[table[0]].evaluator
    views = [(d.after(d.cards), None) for _, draws, _ in dealt(table) for d in draws]
    for referee, seat in moments(*table):
        game, state = referee.table.game, referee.table.state
        for move in game.legal_moves(state, seat)[:3]:
            if not game.ending(after := evaluator.settle(game.play(state, seat, move))):
                views += [(after, seat), (after, None)]
    for state, viewer in views:
        shared, seats = evaluator.inputs(state, viewer)
        assert len(seats) == table[1]
        rows = [(shared, evaluator.table_inputs), *[(row, evaluator.seat_inputs) for row in seats]]
        for row, sizes in rows:
            assert all(0 <= n < size for n, size in zip(row, sizes.values(), strict=True))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_moves_value_depends_on_nothing_that_its_seat_cannot_see(table):
    hands_mattered = False
    for referee, seat in islice(moments(*table), 0, 120, 11):
        game, truth = referee.table.game, referee.table.state
        guess = next(game.search.sample_states(position(referee, seat)))
        legal = game.legal_moves(truth, seat)[-4:]
        assert move_values(game, guess, seat, legal) == move_values(game, truth, seat, legal)
        hands_mattered |= chances(game, guess) != chances(game, truth)
    assert hands_mattered


@pytest.mark.parametrize("table", SMALL_TABLES, ids=str)
def test_the_chances_do_not_depend_on_the_order_of_a_pile(table):
    for referee, _ in islice(moments(*table), 0, 60, 5):
        game, state = referee.table.game, referee.table.state
        if game.name == "piou-piou":
            turned = state._replace(draw_pile=state.draw_pile[::-1])
        else:
            decks = {deck: getattr(state.yard, deck)[::-1] for deck in state.yard._fields[:3]}
            turned = state._replace(yard=state.yard._replace(**decks))
        assert chances(game, turned) == chances(game, state)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_facts_draws_lead_to_the_state_that_the_rules_give(table):
    facts = list(dealt(table))
    assert len(facts) > 10
    for _, draws, after in facts:
        assert draws[-1].after(draws[-1].cards) == after


@pytest.mark.parametrize("table", SMALL_TABLES, ids=str)
def test_the_luck_of_all_the_cards_that_a_pile_could_give_adds_up_to_nothing(table):
    game, largest = GAMES[table[0]], 0
    draws = [draw for _, draws, _ in dealt(table) for draw in draws if len(draw.cards) < 4]
    for draw in Random(0).sample(draws, 25):
        ways = Counter(combinations(sorted(draw.pile), len(draw.cards)))
        luck = {cards: luck_of_draw(game, draw._replace(cards=cards))[0] for cards in ways}
        assert sum(luck[cards] * ways[cards] for cards in ways) == pytest.approx(0, abs=1e-9)
        largest = max(largest, *luck.values())
    assert largest > 0.02


def test_each_card_of_a_deal_comes_from_what_the_seats_before_it_left():
    for _, draws, _ in dealt(("cluk-cluk", 4, "ordered")):
        for earlier, later in pairwise(draws):
            assert Counter(later.pile) == Counter(earlier.pile) - Counter(earlier.cards)


def test_a_seat_that_has_left_has_no_chance():
    table = opened("piou-piou", 3).table
    first, gone, last = chances(table.game, table.state, left=[1])
    assert (gone, first + last) == (0, pytest.approx(1))


def test_the_last_turn_is_judged_by_the_score_alone():
    table = opened("piou-piou", 2).table
    hands = (("hen", "hen", "fox", "nest"), table.state.hands[1])
    state = table.state._replace(hands=hands, eggs=(1, 1), turn=table.options["max_turns"])
    moves = [{"type": "hatch"}, {"type": "discard", "card": "fox"}]
    assert move_values(table.game, state, 0, moves) == [1, 0.5]
