"""Waits, deadlines, timeouts, outages and the guards on a command."""

import pytest

from tests.domain.driver import DAY, START, GameDriver, after, data, refusal, types


def piou(seats="ada bob", **options):
    return GameDriver("piou-piou", seats, first_seat=0, **options)


@pytest.mark.parametrize("seconds", [1, 60, 7 * DAY])
def test_a_wait_ends_move_seconds_after_it_began(seconds):
    game = piou(move_seconds=seconds)
    game.wait(0.25)
    game.play_default()
    assert game.snapshot()["deadline"] == after(seconds + 0.25)


@pytest.mark.parametrize(("seats", "seconds"), [("ada bob", None), ("bot ada", 60)])
def test_there_is_no_deadline_with_no_clock_or_when_only_house_bots_are_awaited(seats, seconds):
    game = piou(seats, move_seconds=seconds)
    game.wait(8 * DAY)
    assert game.events[-1]["data"]["deadline"] is None
    assert refusal(game.ask, "time_out").detail == "the deadline is not set"


def test_a_timeout_comes_at_the_deadline_and_not_a_millisecond_before():
    game = piou()
    game.wait(59.999)
    assert refusal(game.ask, "time_out").detail == f"the deadline is {after(60)}"
    game.wait(0.001)
    assert game.ask("time_out")[0]["data"]["by"] == "timeout"


def test_a_timeout_plays_for_each_player_still_awaited_and_never_for_a_house_bot():
    game = GameDriver("cluk-cluk", "ada bot cy di")
    game.play(2, "pass")

    events = game.time_out()

    assert [(moved["seat"], moved["by"]) for moved in data(events, "moved")] == [
        (0, "timeout"),
        (3, "timeout"),
    ]
    assert (game.awaiting, game.snapshot()["deadline"]) == ([1], None)
    assert game.play(1, "pass")[0]["data"]["by"] == "bot"


def test_a_late_move_stands_if_it_is_logged_before_the_timeout():
    game = piou()
    game.wait(61)
    assert game.play_default()[0]["data"]["by"] == "player"
    assert refusal(game.ask, "time_out").code == "illegal_move"


def test_a_move_is_stale_if_the_timeout_is_logged_first():
    game = GameDriver("cluk-cluk")
    game.time_out()
    error = refusal(game.ask, "check_guards", 1, None)
    assert (error.code, error.detail) == (
        "stale",
        "the game is at step 2, not 1; read it again, then choose",
    )


def test_expected_seq_is_stale_after_any_event_and_step_only_after_the_wait():
    game = GameDriver("cluk-cluk")
    seq = game.table.seq
    game.ask("check_guards", 1, seq)

    game.play(0, "pass")

    game.ask("check_guards", 1, None)
    assert refusal(game.ask, "check_guards", None, seq).code == "stale"


def test_not_running_comes_before_stale_and_not_your_turn_before_illegal_move():
    game = piou()
    assert refusal(game.play, 1, "defend").code == "not_your_turn"
    game.ask("resign", 0)
    assert refusal(game.ask, "check_guards", 99, 99).code == "not_running"


def test_a_games_time_never_goes_back():
    game = piou()
    game.wait(-5)
    assert {event["at"] for event in game.play_default()} == {START}
    assert game.snapshot()["now"] == START


def test_an_outage_extends_the_wait_by_the_time_lost_and_its_step_and_passes_stand():
    game = GameDriver("cluk-cluk", 3)
    game.play(1, "pass")
    game.wait(500)

    events = game.ask("excuse_outage", after(50), after(500))

    assert types(events) == ["extended"]
    assert events[0]["data"] == {"since": after(50), "until": after(500), "deadline": after(510)}
    shown = game.snapshot()
    assert (shown["step"], shown["awaiting"], shown["deadline"]) == (1, [0, 2], after(510))
    assert refusal(game.ask, "time_out").code == "illegal_move"


@pytest.mark.parametrize(
    ("outages", "deadline"),
    [
        pytest.param([(-30, 10)], 70, id="only the part within the wait"),
        pytest.param([(-30, -10)], 60, id="before the wait"),
        pytest.param([(61, 90)], 60, id="after the deadline"),
        pytest.param([(90, 200)], 60, id="in the future"),
        pytest.param([(10, 20), (10, 20)], 70, id="the same one twice"),
        pytest.param([(10, 20), (15, 30)], 80, id="overlapping"),
        pytest.param([(10, 20), (65, 80)], 85, id="a second one in the time given back"),
    ],
)
def test_each_lost_moment_is_given_back_once(outages, deadline):
    game = piou()
    game.wait(100)
    for since, until in outages:
        game.ask("excuse_outage", after(since), after(until))
    assert game.snapshot()["deadline"] == after(deadline)


def test_an_outage_is_not_logged_when_no_clock_runs():
    game = piou(move_seconds=None)
    game.wait(100)
    assert game.ask("excuse_outage", after(10), after(20)) == []
