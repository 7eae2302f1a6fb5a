"""Positions that are made from a hand and a score, and the values of their moves."""

import re
from pathlib import Path

import pytest

from roost import sim

GOLDEN = Path(__file__).parents[1] / "golden"
HAND = ["hen", "hen", "nest", "nest"]
SITUATIONS = [
    ("piou-piou", 2, 0, {"hand": HAND, "eggs": [2, 0], "chicks": [2, 1]}),
    ("piou-piou", 5, 3, {"hand": HAND, "discard_pile": ["fox"] * 6 + ["nest"] * 9}),
    ("cluk-cluk", 2, 1, {"hand": ["take"]}),
    ("cluk-cluk", 2, 0, {"hand": ["take"] * 6 + ["hide"] * 6, "eggs": [20, 9], "event": "farmer"}),
    ("cluk-cluk", 6, 2, {"hand": ["shove", "hide"], "stash": ["hormones", "slim"], "round": 11}),
]


@pytest.mark.parametrize(("game", "seats", "seat", "given"), SITUATIONS)
def test_a_position_shows_what_was_given_and_plays_to_a_proper_end(game, seats, seat, given):
    position = sim.make_position(game, seats, seat=seat, seed=1, **given)
    snapshot = position.snapshot
    assert given.items() <= {**snapshot["view"], "round": snapshot["turn"]}.items()
    assert (snapshot["awaiting"], position.events[-1]["seq"]) == ([seat], snapshot["seq"])
    assert position.events == sim.make_position(game, seats, seat=seat, seed=1, **given).events
    state = sim.sample(position)
    assert state.snapshot(seat)["view"] == snapshot["view"]
    for _ in range(12):  # every seat must be able to count the cards, later too
        if state.awaiting:
            mover = state.awaiting[0]
            state = sim.sample(state.position(mover))
            state = state.play(mover, sim.heuristic(state.position(mover)))
    end = state.rollout()
    assert end.result["winners"]
    assert game == "piou-piou" or end.turn == 12


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats", "seat", "given"), SITUATIONS)
def test_every_house_bot_moves_in_a_made_position(game, seats, seat, given):
    position = sim.make_position(game, seats, seat=seat, seed=1, **given)
    for bot in sim.HOUSE_BOTS.values():
        assert bot(position) in position.snapshot["legal"]


def test_a_fox_can_await_its_answer():
    position = sim.make_position("piou-piou", hand=("rooster",) * 4, eggs=(1, 0), thief=1)
    assert position.snapshot["legal"] == [{"type": "defend"}, {"type": "concede"}]
    after = sim.sample(position).play(0, {"type": "concede"}).snapshot(0)["view"]
    assert (after["eggs"], after["hand_sizes"]) == ([0, 1], [4, 4])


def test_earlier_seats_have_passed_in_an_ordered_scramble_and_none_in_a_race():
    given = {"seat": 2, "hand": ["take"], "feed": ["slim", "double", "regular"]}
    view = sim.make_position("cluk-cluk", 3, **given).snapshot["view"]
    assert (view["passed"], view["sizes"]) == ([True, True, False], [0, 2, 1])
    race = sim.make_position("cluk-cluk", 3, scramble="race", **given)
    assert race.snapshot["awaiting"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("game", "given", "message"),
    [
        ("piou-piou", {}, "hand is missing"),
        ("piou-piou", {"hand": {"hen"}}, "hand must be"),
        ("piou-piou", {"hand": HAND[:3]}, "holds 4 cards, not 3"),
        ("piou-piou", {"hand": ["cow"] * 4}, "hand[0] must be one of fox"),
        ("piou-piou", {"hand": HAND, "egg": [1, 0]}, "has no 'egg'; it has hand, eggs"),
        ("piou-piou", {"hand": HAND, "eggs": [1, 0, 0]}, "each of the 2 seats, not 3"),
        ("piou-piou", {"hand": HAND, "eggs": [10, 9]}, "18 tokens"),
        ("piou-piou", {"hand": HAND, "chicks": [3, 0]}, "chicks[0] must be 0 to 2"),
        ("piou-piou", {"hand": HAND, "seat": 2}, "seats are 0 to 1"),
        ("piou-piou", {"hand": HAND, "thief": 1}, "seat 0 has none"),
        ("piou-piou", {"hand": HAND, "thief": 0, "eggs": [1, 1]}, "another of the seats"),
        ("piou-piou", {"hand": HAND, "discard_pile": ["nest"] * 10}, "12 nest cards; the deck has"),
        ("cluk-cluk", {"hand": []}, "hand must be 1 to 12 long"),
        ("cluk-cluk", {"hand": ["take"] * 7}, "7 take cards; the deck has 6"),
        ("cluk-cluk", {"hand": ["take"] * 3, "round": 2}, "a hand of 3 is not possible in round 2"),
        ("cluk-cluk", {"hand": ["take"], "eggs": [5, 0], "round": 2}, "give a `round` from 3"),
        ("cluk-cluk", {"hand": ["take"], "eggs": [45, 0]}, "in the game's 12 rounds"),
        ("cluk-cluk", {"hand": ["take"], "stash": ["slim"], "round": 2}, "a stash of 1"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(game, given, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        sim.make_position(game, **given)


def test_a_winning_move_is_worth_everything_and_the_positions_random_is_left_alone():
    position = sim.make_position("piou-piou", hand=HAND, eggs=[2, 0], chicks=[2, 1])
    before = position.random.getstate()
    assert sim.move_values(position)[0] == ({"type": "hatch"}, 1)
    assert position.random.getstate() == before


@pytest.mark.parametrize("name", ["piou-piou-turn-limit", "cluk-cluk-race"])
def test_a_positions_values_are_those_that_the_analysis_found_with_the_true_cards(name):
    replay = sim.open_replay(GOLDEN / f"{name}.json")
    judged = replay.analysis()["decisions"]
    for decision, expected in zip(replay.decisions(), judged, strict=True):
        values = sim.move_values(decision.position)
        made = next(value.chance for value in values if value.move == decision.move)
        assert values[0].chance == pytest.approx(expected["chance"], abs=1e-4)
        assert values[0].chance - made == pytest.approx(expected["cost"], abs=1e-4)
