"""The fox, and the answer to it."""

import pytest

from tests.domain.driver import after, data, move, refusal, types
from tests.domain.positions import piou

THIEF = "fox hen hen nest"
GUARDED = "rooster nest rooster hen | 1"
UNGUARDED = "rooster nest hen hen | 1"
IDLE = "nest nest nest nest"


@pytest.mark.parametrize(
    ("target", "answers"), [(GUARDED, ["defend", "concede"]), (UNGUARDED, ["concede"])]
)
def test_the_fox_is_discarded_and_its_target_is_asked_even_without_two_roosters(target, answers):
    game = piou(THIEF, IDLE, target)

    assert types(game.play(0, "steal 2")) == ["moved", "awaited"]

    assert game.awaiting == [2]
    assert game.legal(2) == [move(answer) for answer in answers]
    view = game.view()
    assert view["fox"] == {"thief": 0, "target": 2}
    assert (view["discard_pile"], view["hand_sizes"]) == (["fox"], [3, 4, 4])


def test_a_defender_keeps_the_egg_and_draws_two_before_the_thief_draws():
    game = piou(THIEF, IDLE, GUARDED, pile="fox hen rooster nest")
    game.play(0, "steal 2")

    events = game.play(2, "defend")

    assert data(events, "drew") == [
        {"seat": 2, "count": 2, "cards": ["fox", "hen"]},
        {"seat": 0, "count": 1, "cards": ["rooster"]},
    ]
    view = game.view()
    assert (view["eggs"], view["fox"]) == ([0, 0, 1], None)
    assert view["discard_pile"] == ["fox", "rooster", "rooster"]


def test_a_target_may_concede_with_two_roosters_and_loses_one_egg_only():
    game = piou(THIEF, "rooster rooster hen hen | 3 | 1")
    game.play(0, "steal 1")

    events = game.play(1, "concede")

    assert [drew["seat"] for drew in data(events, "drew")] == [0]
    assert (game.view()["eggs"], game.view()["chicks"]) == ([1, 2], [0, 1])
    assert game.view(1)["hand"] == ["rooster", "rooster", "hen", "hen"]


@pytest.mark.parametrize("answer", ["defend", "concede"])
def test_a_steal_with_its_answer_is_one_turn_and_the_seat_after_the_thief_is_next(answer):
    game = piou(THIEF, IDLE, GUARDED)
    game.play(0, "steal 2")
    assert (game.snapshot()["turn"], game.snapshot()["step"]) == (1, 2)

    game.play(2, answer)

    assert (game.snapshot()["turn"], game.snapshot()["step"], game.awaiting) == (2, 3, [1])


def test_a_steal_on_the_last_turn_is_answered_and_counts():
    game = piou(THIEF, UNGUARDED, max_turns=1)
    game.play(0, "steal 1")

    assert types(game.play(1, "concede")) == ["moved", "drew", "finished"]
    assert game.result == {"winners": [0], "ranks": [1, 2], "reason": "turn_limit"}


def test_a_reshuffle_between_the_two_draws_includes_the_fox_and_the_roosters():
    game = piou(THIEF, GUARDED, pile="hen hen")
    game.play(0, "steal 1")

    events = game.play(1, "defend")

    assert types(events) == ["moved", "drew", "shuffled", "drew", "awaited"]
    assert events[2]["data"]["cards"] == ["fox", "rooster", "rooster"]


@pytest.mark.parametrize(
    ("thief", "text", "detail"),
    [
        (IDLE, "steal 1", "stealing needs a fox; you have no fox"),
        (f"{THIEF} | 1", "steal 0", "you cannot steal from yourself"),
        (THIEF, "steal 2", "seat 2 has no egg to steal, and chicks are safe"),
        (THIEF, "steal 3", "there is no seat 3"),
        (GUARDED, "defend", "no fox is after your eggs"),
        (GUARDED, "concede", "no fox is after your eggs"),
    ],
)
def test_a_fox_needs_another_seat_with_an_egg_and_an_answer_needs_a_fox(thief, text, detail):
    error = refusal(piou(thief, GUARDED, f"{IDLE} | 0 | 2").play, 0, text)
    assert error.code == "illegal_move"
    assert error.detail.startswith(detail)


@pytest.mark.parametrize(
    ("seat", "text", "detail"),
    [
        (1, "defend", "defending needs two roosters; you have only one rooster, so concede"),
        (1, "lay", "a fox is after your egg; answer with defend or concede"),
        (0, "discard hen", "the game awaits seat 1; wait until it awaits you"),
    ],
)
def test_nothing_else_happens_until_the_fox_is_answered(seat, text, detail):
    game = piou(THIEF, UNGUARDED)
    game.play(0, "steal 1")
    assert refusal(game.play, seat, text).detail == detail


@pytest.mark.parametrize(("target", "answer"), [(GUARDED, "defend"), (UNGUARDED, "concede")])
def test_the_default_answer_is_to_defend_if_able(target, answer):
    game = piou(THIEF, target)
    game.play(0, "steal 1")
    assert game.time_out()[0]["data"] == {"seat": 1, "by": "timeout", "move": move(answer)}


@pytest.mark.parametrize("target", [GUARDED, UNGUARDED])
def test_a_fox_played_just_before_the_deadline_gives_its_target_a_full_new_clock(target):
    game = piou(THIEF, target)
    game.wait(59.999)

    game.play(0, "steal 1")

    assert game.snapshot()["deadline"] == after(119.999)
    game.wait(0.001)
    assert refusal(game.ask, "time_out").code == "illegal_move"


def test_a_seat_that_left_can_be_targeted_and_answers_at_once():
    game = piou(THIEF, IDLE, GUARDED)
    game.ask("resign", 2)

    events = game.play(0, "steal 2")

    assert data(events, "moved")[1] == {"seat": 2, "by": "absence", "move": move("defend")}
    assert game.awaiting == [1]


def test_a_fox_outlives_its_thiefs_resignation():
    game = piou(THIEF, UNGUARDED, IDLE)
    game.play(0, "steal 1")
    game.ask("resign", 0)

    game.play(1, "concede")

    assert (game.view()["eggs"], game.view()["hand_sizes"]) == ([1, 0, 0], [4, 4, 4])
