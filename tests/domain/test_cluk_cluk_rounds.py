"""Cluk Cluk's decks, and all of a round but the scramble."""

from collections import Counter

import pytest

from tests.domain.driver import GameDriver, Stacked, data, refusal, types
from tests.domain.positions import cluk, pass_round

FEED_OF_SIZE = ["slim", "regular", "double", "hormones", "hormones regular", "hormones double"]


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_the_feed_and_action_decks_grow_with_the_table_and_the_event_deck_does_not(n):
    shuffles = data(GameDriver("cluk-cluk", n).events, "shuffled")
    assert {shuffled["deck"]: Counter(shuffled["cards"]) for shuffled in shuffles} == {
        "feed": {"slim": 3 * n, "regular": 5 * n, "double": 3 * n, "hormones": n},
        "action": {"hoard": 3 * n, "take": 3 * n, "shove": 3 * n, "hide": 3 * n},
        "event": {"farmer": 4, "weasel": 2, "great_day": 3, "ordinary_day": 8, "storm": 3},
    }


@pytest.mark.parametrize("seats", ["ada", "? ? ? ? ? ? ?"])
def test_the_game_is_for_two_to_six(seats):
    assert "Cluk Cluk is for 2 to 6 players" in refusal(GameDriver, "cluk-cluk", seats).detail


def test_a_round_begins_with_the_event_then_feed_face_up_then_a_secret_action_card():
    tops = {"event": ["weasel"], "feed": ["double", "slim"], "action": ["take", "hide"]}

    game = GameDriver("cluk-cluk", randomness=Stacked(tops))

    assert types(game.events)[-4:] == ["round_began", "fed", "dealt", "awaited"]
    assert (game.view()["event"], game.view()["plates"]) == ("weasel", [["double"], ["slim"]])
    assert [game.view(seat)["hand"] for seat in (0, 1, None)] == [["take"], ["hide"], None]
    assert game.view()["feed_left"] == 22


def test_unplayed_action_cards_are_kept_with_no_limit():
    game = GameDriver("cluk-cluk")
    for _ in range(11):
        pass_round(game)
    assert game.view()["hand_sizes"] == [12, 12]


def test_a_farmer_after_a_storm_is_discarded_and_takes_no_feed_and_no_round_number():
    game = cluk("regular", "regular", days="storm farmer weasel")

    events = pass_round(game)

    assert types(events)[2:6] == ["struck", "laid", "farmer_kept_away", "round_began"]
    assert data(events, "round_began") == [{"round": 2, "event": "weasel"}]
    assert game.view()["feed_left"] == 20


@pytest.mark.parametrize(
    ("days", "rounds"),
    [
        ("storm farmer farmer weasel", "storm farmer weasel"),
        ("storm weasel farmer", "storm weasel farmer"),
        ("storm storm farmer weasel", "storm storm weasel"),
        ("storm farmer storm farmer weasel", "storm storm weasel"),
    ],
)
def test_a_storm_keeps_away_only_the_farmer_straight_after_it(days, rounds):
    game = cluk("regular", "regular", days=days)
    pass_round(game)
    pass_round(game)
    assert [began["event"] for began in data(game.events, "round_began")] == rounds.split()


def test_a_size_is_the_weight_of_the_whole_plate_for_this_round_only():
    game = cluk("slim regular double hormones", "", "slim", next_feed="slim regular double")

    first, second = pass_round(game), pass_round(game)

    assert data(first, "laid")[0]["sizes"] == [6, 0, 0]
    assert data(second, "laid")[0]["sizes"] == [0, 1, 2]


@pytest.mark.parametrize(("eggs", "lost"), [(0, 0), (1, 1), (4, 2), (5, 3)])
def test_the_farmer_takes_half_the_largest_chickens_eggs_rounded_up_before_it_lays(eggs, lost):
    game = cluk(f"double | | | {eggs}", "regular | | | 9", days="farmer")
    pass_round(game)
    assert game.view()["eggs"] == [eggs - lost + 3, 9]


@pytest.mark.parametrize(
    ("hiding", "losses"),
    [
        ([], [-2, 0, 0, 0]),
        ([0], [0, -2, -2, 0]),
        ([0, 1, 2], [0, 0, 0, -2]),
        ([0, 1, 2, 3], [0, 0, 0, 0]),
    ],
)
def test_the_farmer_takes_from_each_of_the_largest_that_are_not_hiding(hiding, losses):
    plates = ["double", "regular", "regular", ""]
    game = cluk(*[f"{plate} | hide | | 4" for plate in plates], days="farmer")

    for seat in hiding:
        game.play(seat, "hide")
    if len(hiding) < 4:
        pass_round(game)

    assert data(game.events, "struck")[0]["eggs"] == losses


def test_hiding_lasts_one_round():
    game = cluk("regular | hide | | 4", "regular", days="weasel farmer", next_feed="double slim")
    game.play(0, "hide")
    pass_round(game)
    assert data(pass_round(game), "struck")[0]["eggs"] == [-3, 0]


def test_a_stash_does_not_make_a_chicken_larger_to_the_farmer():
    game = cluk("slim | | hormones | 4", "regular | | | 4", days="farmer")
    assert data(pass_round(game), "struck")[0]["eggs"] == [0, -2]
    assert game.view(0)["stash"] == ["hormones"]


@pytest.mark.parametrize(
    ("day", "change"),
    [("weasel", [-1, 0]), ("great_day", [1, 1]), ("ordinary_day", [0, 0]), ("storm", [0, 0])],
)
def test_the_other_events_strike_everyone_hidden_or_not(day, change):
    game = cluk("double | hide | | 2", "slim | | | 0", days=day)
    game.play(0, "hide")
    assert data(pass_round(game), "struck") == [{"event": day, "sizes": [2, 0], "eggs": change}]


@pytest.mark.parametrize(
    ("sizes", "eggs"),
    [
        ("3210", "3210"),
        ("2210", "2220"),
        ("3110", "3220"),
        ("2111", "3000"),
        ("1111", "2222"),
        ("00", "22"),
        ("01", "03"),
        ("123", "023"),
        ("543210", "321000"),
        ("332110", "222110"),
    ],
)
def test_chickens_lay_by_size(sizes, eggs):
    game = cluk(*[FEED_OF_SIZE[int(size)] for size in sizes])
    pass_round(game)
    assert game.view()["eggs"] == [int(laid) for laid in eggs]


def test_a_hidden_chicken_lays_as_any_other():
    game = cluk("double | hide", "regular", "slim", days="farmer")
    game.play(0, "hide")
    pass_round(game)
    assert game.view()["eggs"] == [3, 2, 0]


def test_the_game_ends_after_twelve_rounds_with_no_reshuffle_even_if_three_farmers_stay_away():
    game = cluk("regular", "regular", days="storm farmer " * 3)

    for _ in range(12):
        assert not game.result
        pass_round(game)

    counts = Counter(types(game.events))
    assert (counts["laid"], counts["farmer_kept_away"], counts["shuffled"]) == (12, 3, 3)
    assert (game.result["reason"], game.view()["feed_left"]) == ("feed_gone", 0)


def test_the_most_eggs_wins_a_tie_shares_the_win_and_a_stash_is_worth_nothing():
    game = cluk("regular | | | 5", "regular | | hormones | 4", "regular | | | 5")
    game.arrange(yard=game.table.state.yard._replace(feed_deck=()))

    pass_round(game)

    assert game.result == {"winners": [0, 2], "ranks": [1, 3, 1], "reason": "feed_gone"}
