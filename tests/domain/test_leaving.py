"""Resigning, timing out three times, and how those who left rank."""

from tests.domain.driver import DAY, GameDriver, after, data, refusal, types
from tests.domain.positions import cluk, pass_round, piou

IDLE = "nest nest nest nest"


def test_resigning_cancels_no_pass_and_restarts_no_clock():
    game = GameDriver("cluk-cluk", 4)
    game.play(0, "pass")
    game.play(1, "pass")
    game.wait(10)

    assert types(game.ask("resign", 1)) == ["left"]
    assert types(game.ask("resign", 2)) == ["left", "moved"]

    shown = game.snapshot()
    assert (shown["step"], shown["awaiting"], shown["deadline"]) == (1, [3], after(60))
    assert shown["left"] == [1, 2]


def test_a_seat_that_left_is_still_dealt_to_and_plays_its_default_move_at_once():
    game = piou(IDLE, "fox hen hen hen", IDLE)
    game.ask("resign", 1)

    events = game.play(0, "discard nest")

    assert data(events, "moved")[1] == {
        "seat": 1,
        "by": "absence",
        "move": {"type": "discard", "card": "fox"},
    }
    assert (game.awaiting, game.view()["hand_sizes"]) == ([2], [4, 4, 4])


def test_a_seat_that_left_can_only_watch():
    game = GameDriver("cluk-cluk", 3)
    game.ask("resign", 0)
    assert refusal(game.play, 0, "pass").detail == "you have left this game; you can only watch it"
    assert "already left" in refusal(game.ask, "resign", 0).detail


def time_out_seat_0(game, times):
    for _ in range(times):
        for seat in game.awaiting[1:]:
            game.play(seat, "pass")
        events = game.time_out()
    return events


def test_three_timeouts_in_a_row_count_as_resigning():
    game = GameDriver("cluk-cluk", 3)
    time_out_seat_0(game, 2)
    assert game.snapshot()["left"] == []
    assert data(time_out_seat_0(game, 1), "left") == [{"seats": [0], "reason": "timeouts"}]


def test_a_move_of_the_seats_own_resets_the_count():
    game = GameDriver("cluk-cluk", 3)
    time_out_seat_0(game, 2)
    pass_round(game)
    time_out_seat_0(game, 2)
    assert game.snapshot()["left"] == []


def test_all_of_a_deadlines_default_moves_come_first_and_those_that_leave_together_are_equal():
    game = GameDriver("cluk-cluk", 3)
    for _ in range(3):
        game.play(1, "pass")
        events = game.time_out()

    assert types(events)[:2] == ["moved", "moved"]
    assert data(events, "left") == [{"seats": [0, 2], "reason": "timeouts"}]
    assert game.result == {"winners": [1], "ranks": [2, 1, 2], "reason": "forfeit"}


def test_if_a_third_timeouts_default_move_ends_the_game_that_ending_stands():
    game = piou(f"{IDLE} | 1", IDLE, max_turns=5)
    for _ in range(2):
        game.time_out()
        game.play(1, "discard nest")

    assert types(game.time_out()) == ["moved", "drew", "finished"]
    assert game.result == {"winners": [0], "ranks": [1, 2], "reason": "turn_limit"}


def test_leavers_rank_below_all_that_stayed_and_a_later_one_above_an_earlier():
    game = piou(IDLE, f"{IDLE} | 0 | 1", f"{IDLE} | 0 | 2", f"{IDLE} | 1", max_turns=1)
    game.ask("resign", 2)
    game.ask("resign", 1)

    game.play(0, "discard nest")

    assert game.result == {"winners": [3], "ranks": [2, 3, 4, 1], "reason": "turn_limit"}


def test_the_one_seat_left_wins_by_forfeit_even_if_behind_and_yet_to_move():
    game = cluk("slim | | | 9", "slim")
    assert types(game.ask("resign", 0)) == ["left", "finished"]
    assert game.result == {"winners": [1], "ranks": [2, 1], "reason": "forfeit"}


def test_nobody_wins_if_the_one_left_has_timed_out_and_never_moved():
    game = piou(IDLE, IDLE)
    for _ in range(5):
        game.time_out()
    assert game.result == {"winners": [], "ranks": [2, 1], "reason": "abandoned"}


def test_the_one_left_wins_despite_timeouts_if_it_ever_moved():
    game = piou(IDLE, IDLE)
    game.time_out()
    game.play(1, "discard nest")
    for _ in range(3):
        game.time_out()
    assert game.result == {"winners": [1], "ranks": [2, 1], "reason": "forfeit"}


def test_nobody_wins_if_none_is_left():
    game = GameDriver("cluk-cluk", 3)
    game.ask("resign", 1)
    for _ in range(3):
        game.time_out()
    assert game.result == {"winners": [], "ranks": [1, 3, 1], "reason": "abandoned"}


def test_one_house_bot_wins_by_forfeit_and_two_play_on():
    one, two = GameDriver("cluk-cluk", "ada bot"), GameDriver("cluk-cluk", "ada bot bot")
    one.ask("resign", 0)
    two.ask("resign", 0)
    assert (one.result["winners"], two.result, two.awaiting) == ([1], None, [1, 2])


def test_with_no_winner_the_seats_that_stayed_all_rank_first_whatever_their_score():
    game = piou(f"{IDLE} | 3", IDLE, f"{IDLE} | 0 | 2", move_seconds=None)
    game.ask("resign", 2)
    game.wait(30 * DAY)
    game.ask("expire")
    assert game.result == {"winners": [], "ranks": [1, 1, 3], "reason": "expired"}
