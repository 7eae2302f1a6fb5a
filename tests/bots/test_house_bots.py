import json
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from domain.bots import HOUSE_BOTS, SLOW_BOTS, heuristic, search
from tests.bots.positions import TABLES, moments, opened, position, staged

SMALL_TABLES = [("piou-piou", 2, None), ("cluk-cluk", 2, "ordered"), ("cluk-cluk", 3, "race")]


def choices(bot, start, times):
    return [bot(replace(start, random=Random(seed))) for seed in range(times)]


def piou(seats=2, **fields):
    hand = fields.pop("hand")
    return staged(
        "piou-piou", seats, None, lambda s: s._replace(hands=(hand, *s.hands[1:]), **fields)
    )


def cluk(plates, hand, **yard):
    def change(state):
        hands = (hand, *state.hands[1:])
        return state._replace(plates=plates, hands=hands, yard=state.yard._replace(**yard))

    return staged("cluk-cluk", len(plates), "ordered", change)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_search_moves_legally_at_every_table_also_after_a_seat_has_left(table):
    leavers = {}
    for referee, seat in moments(*table):
        now = position(referee, seat)
        turn, legal = now.snapshot["turn"], now.snapshot["legal"]
        if len(legal) > 1 and turn in (1, 8, 12) and turn not in leavers:
            assert search(now) in legal
            leavers[turn] = len(now.snapshot["left"])
    assert max(leavers.values()) == (table[1] > 2)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_heuristic_makes_a_legal_move_that_playouts_expect_and_reads_no_events(table):
    for referee, seat in moments(*table):
        now = replace(position(referee, seat), events=None)
        move = heuristic(now)
        assert move in now.snapshot["legal"]
        assert move in referee.table.game.search.rollout_policy(referee.table.state, seat)


@pytest.mark.parametrize("name", HOUSE_BOTS)
@pytest.mark.parametrize("table", SMALL_TABLES, ids=str)
def test_a_seeded_bot_plays_the_same_in_two_deals_that_look_alike_to_it(name, table):
    by_view = {}
    for seed in range(1000):
        one = opened(*table, seed=seed)
        other = by_view.setdefault(json.dumps(position(one, 0).snapshot["view"]), one)
        if one.table.state.hands != other.table.state.hands:
            break
    assert one.table.state.hands != other.table.state.hands
    here, there = position(one, 0), position(other, 0)
    assert HOUSE_BOTS[name](here) == HOUSE_BOTS[name](there)
    assert here.random.getstate() == there.random.getstate()


@pytest.mark.parametrize("name", HOUSE_BOTS)
@pytest.mark.parametrize("table", SMALL_TABLES, ids=str)
def test_a_seeded_bot_plays_the_same_when_the_unseen_cards_are_moved_about(name, table):
    for referee, seat in islice(moments(*table), 5, 30, 8):
        truth, here = referee.table, position(referee, seat)
        moved_about = next(truth.game.search.sample_states(position(referee, seat, seed=1)))
        assert moved_about != truth.state
        referee.table = truth._replace(state=moved_about)
        there, referee.table = position(referee, seat), truth
        assert HOUSE_BOTS[name](here) == HOUSE_BOTS[name](there)


def test_search_runs_no_playouts_when_it_has_no_choice():
    only = {"type": "pass"}
    start = position(opened("cluk-cluk", 2, "race"), 0)
    forced = replace(start, snapshot={**start.snapshot, "legal": [only]}, events=None, random=None)
    assert search(forced) == only


def test_every_slow_bot_is_a_house_bot():
    assert HOUSE_BOTS.keys() >= SLOW_BOTS


@pytest.mark.parametrize("bot", [heuristic, search])
def test_a_bot_hatches_its_third_chick(bot):
    start = piou(hand=("hen", "hen", "nest", "rooster"), eggs=(1, 1), chicks=(2, 2))
    assert bot(start) == {"type": "hatch"}


@pytest.mark.parametrize("bot", [heuristic, search])
def test_a_bot_robs_the_seat_that_is_about_to_win(bot):
    start = piou(3, hand=("fox", "hen", "hen", "nest"), eggs=(0, 1, 1), chicks=(1, 0, 2))
    assert choices(bot, start, 5).count({"type": "steal", "target": 2}) >= 4


def test_heuristic_picks_between_equal_victims_at_random():
    start = piou(3, hand=("fox", "hen", "hen", "nest"), eggs=(0, 1, 1), chicks=(2, 2, 2))
    assert {move["target"] for move in choices(heuristic, start, 8)} == {1, 2}


def test_search_picks_at_random_when_every_move_wins():
    def last_turn(state):
        hands = (("fox", "hen", "nest", "nest"), state.hands[1])
        return state._replace(hands=hands, chicks=(2, 0), turn=state.options["max_turns"])

    start = staged("piou-piou", 2, None, last_turn)
    assert {move["card"] for move in choices(search, start, 12)} == {"fox", "hen", "nest"}


def test_heuristic_keeps_its_hens_for_its_egg():
    start = piou(hand=("hen", "nest", "nest", "rooster"), eggs=(1, 0), chicks=(2, 0))
    assert heuristic(start) == {"type": "discard", "card": "nest"}


def test_heuristic_takes_from_equal_plates_at_random():
    start = cluk((("regular",), *[("double",)] * 3), ("take",), day="ordinary_day")
    assert {move["source"] for move in choices(heuristic, start, 20)} == {1, 2, 3}


@pytest.mark.parametrize(("day", "kind"), [("farmer", "hide"), ("ordinary_day", "pass")])
def test_heuristic_hides_only_from_the_farmer(day, kind):
    start = cluk((("hormones",), ("slim",)), ("hide",), day=day, eggs=(10, 10))
    assert heuristic(start) == {"type": kind}
