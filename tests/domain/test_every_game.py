"""What must hold of every registered game, at every size and in every variant."""

import json
from itertools import accumulate
from random import Random

import pytest

from domain.errors import RuleViolation
from domain.games.registry import GAMES
from domain.log.chain import Event, fact_of
from domain.log.events import TableFact
from domain.log.schema import by_type, validation_error
from domain.table.narration import narrate
from domain.table.referee import Referee
from domain.table.state import begin, evolve, fold
from domain.table.views import Snapshot, redact_event, snapshot
from roost.evidence.verifier.log import audit
from tests.domain.driver import NAMES, GameDriver, play_out
from tests.domain.invariants import BROKEN_RULES, IS_CONSERVED, conceivable_moves, tables

TABLES = list(tables(GAMES))


@pytest.fixture(
    scope="module", params=TABLES, ids=lambda t: "-".join(map(str, [*t[:2], *t[2].values()]))
)
def games(request):
    """A calm game, and two with timeouts, outages, resignations and a house bot."""
    name, seats, options = request.param
    mixed = " ".join([*NAMES[: seats - 1], "bot"])
    plans = [(seats, 0), (seats, 0.4), (mixed, 0.1)]
    seeds = range(100 * TABLES.index(request.param), 10**6)
    played = [
        play_out(GameDriver(name, who, seed=seed, **options), Random(seed), mishaps)
        for seed, (who, mishaps) in zip(seeds, plans, strict=False)
    ]
    for game in played:
        game.tables = list(accumulate(game.events[1:], evolve, initial=begin(game.events[0])))
    return played


def waits(game):
    """The tables at which the game stood still, awaiting a move."""
    for table, following in zip(game.tables, game.events[1:], strict=False):
        if following["type"] == "moved" and following["data"]["by"] in ("player", "bot"):
            yield table


def test_games_end_once_with_ranks_that_count_from_one(games):
    for game in games:
        assert [e["seq"] for e in game.events if e["type"] == "finished"] == [len(game.events)]
        ranks = game.result["ranks"]
        assert all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks)
        firsts = [seat for seat, rank in enumerate(ranks) if rank == 1]
        assert game.result["winners"] == ([] if game.result["reason"] == "abandoned" else firsts)


def test_cards_and_tokens_are_conserved(games):
    for game in games:
        for table in [*game.tables[::7], game.table]:
            if table.state is not None:
                assert IS_CONSERVED[game.game.name](table.state, game.events[: table.seq])


def test_exactly_the_awaited_seats_have_legal_moves_and_the_default_is_among_them(games):
    for game in games:
        for table in waits(game):
            legal = [game.game.legal_moves(table.state, seat) for seat in range(len(table.seats))]
            assert [seat for seat, moves in enumerate(legal) if moves] == list(table.wait.seats)
            for seat in table.wait.seats:
                assert table.seats[seat].left_at is None
                assert legal[seat].count(game.game.default_move(table.state, seat)) == 1
                assert len({tuple(move.items()) for move in legal[seat]}) == len(legal[seat])


def test_the_stored_log_folds_to_the_live_state_and_passes_its_audit(games):
    for game in games:
        stored = json.loads(json.dumps(game.events))
        assert fold(stored) == game.table
        assert audit(stored) == []


def test_every_event_move_and_view_fits_its_declared_shape(games):
    for game in games:
        shapes, seats = game.game.shapes, len(game.table.seats)
        facts, moves = by_type(TableFact) | by_type(shapes.fact), by_type(shapes.move)
        for table, event in zip(game.tables, game.events, strict=True):
            viewer = [None, *range(seats)][table.seq % (seats + 1)]
            shown, redacted = (
                snapshot(table, viewer, table.at),
                redact_event(game.game, event, viewer),
            )
            assert validation_error(redacted, Event, "event") is None
            assert validation_error(fact_of(redacted), facts[event["type"]], "data") is None
            assert validation_error(shown, Snapshot, "snapshot") is None
            assert validation_error(shown["view"], shapes.view | None, "view") is None
            assert not any(
                validation_error(move, moves[move["type"]], "move") for move in shown["legal"]
            )


def test_every_listed_move_is_taken_and_every_other_is_refused_for_a_true_reason(games):
    game = games[0]
    conceivable = list(conceivable_moves(game.game, len(game.table.seats)))
    refusals = []
    for table in Random(0).sample(list(waits(game)), 10):
        seat = table.wait.seats[-1]
        taken = []
        for move in conceivable:
            try:
                Referee(table, game.seed, table.at).move(seat, move)
                taken.append(move)
            except RuleViolation as error:
                refusals.append((table.state, seat, move, error))
        legal = game.game.legal_moves(table.state, seat)
        assert len(taken) == len(legal)
        assert all(move in legal for move in taken)
    assert refusals
    for state, seat, move, error in refusals:
        assert error.code == "illegal_move"
        causes = BROKEN_RULES[game.game.name](state, seat, move)
        assert any(cause in error.detail for cause in causes), (move, error.detail, causes)


def test_the_seed_appears_nowhere_before_the_end(games):
    for game in games:
        last = game.tables[-2]
        assert game.seed.hex() not in json.dumps([game.events[:-1], snapshot(last, 0, last.at)])
        assert game.events[-1]["data"]["seed"] == game.seed.hex()


def test_every_event_is_narrated_in_a_sentence_for_any_viewer(games):
    game = games[1]
    for events in (game.events, [redact_event(game.game, event, None) for event in game.events]):
        sentences = [line.text for line in narrate(events)]
        assert len(sentences) == len(events)
        assert all(text.endswith(".") and "None" not in text for text in sentences)
