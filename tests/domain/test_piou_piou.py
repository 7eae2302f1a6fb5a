"""Piou Piou's deal, turns and endings. The fox has a file of its own."""

from collections import Counter

import pytest

from domain.log.randomness import CommittedRandomness
from tests.domain.driver import GameDriver, data, move, refusal, types
from tests.domain.positions import piou

IDLE = "nest nest nest nest"


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_each_seat_is_dealt_four_of_47_cards_from_the_top(seats):
    game = GameDriver("piou-piou", seats)

    [shuffled] = data(game.events, "shuffled")
    deck = shuffled["cards"]
    assert Counter(deck) == {"fox": 6, "rooster": 15, "hen": 15, "nest": 11}
    assert [game.view(s)["hand"] for s in range(seats)] == [
        deck[4 * s : 4 * s + 4] for s in range(seats)
    ]
    assert (game.view()["draw_pile"], game.view()["supply"]) == (47 - 4 * seats, 18)


@pytest.mark.parametrize("seats", [1, 6])
def test_the_game_is_for_two_to_five(seats):
    error = refusal(GameDriver, "piou-piou", seats)
    assert error.detail == f"seats: Piou Piou is for 2 to 5 players, not {seats}"


@pytest.mark.parametrize(("ages", "first"), [([9, 5, 7], 1), ([9, 6, 6], 1), ([4, 4, 4], 0)])
def test_the_youngest_starts_and_the_lower_seat_on_a_tie(ages, first):
    assert GameDriver("piou-piou", 3, ages=ages).awaiting == [first]


def test_only_the_first_seat_is_stored_and_never_an_age():
    by_age, by_seat = GameDriver("piou-piou", ages=[77, 66]), GameDriver("piou-piou", first_seat=1)
    assert by_age.events == by_seat.events


def test_with_neither_ages_nor_a_first_seat_a_random_seat_starts():
    games = [GameDriver("piou-piou", 3, seed=seed) for seed in range(12)]
    drawn = [CommittedRandomness(game.seed, [None] * 3).below("first-seat", 3) for game in games]
    assert [game.awaiting[0] for game in games] == drawn
    assert set(drawn) == {0, 1, 2}


@pytest.mark.parametrize(
    ("options", "detail"),
    [
        (
            {"ages": [5, 6], "first_seat": 0},
            "options.ages: give either first_seat or ages, not both",
        ),
        ({"ages": [5]}, "options.ages: give one age for each of the 2 seats"),
        ({"first_seat": 2}, "options.first_seat: this table's seats are 0 to 1"),
    ],
)
def test_a_first_seat_that_cannot_be_resolved_is_invalid(options, detail):
    error = refusal(lambda: GameDriver("piou-piou", **options))
    assert (error.code, error.detail) == ("invalid", detail)


def test_play_goes_up_the_seats_and_wraps_round():
    game, order = GameDriver("piou-piou", 3, first_seat=1), []
    for _ in range(4):
        order.append((game.snapshot()["turn"], game.awaiting))
        game.play_default()
    assert order == [(1, [1]), (2, [2]), (3, [0]), (4, [1])]


def test_laying_costs_a_rooster_a_hen_and_a_nest_and_takes_an_egg_from_the_supply():
    game = piou("nest fox hen rooster", IDLE, pile="hen hen rooster fox")

    events = game.play(0, "lay")

    assert types(events) == ["moved", "drew", "awaited"]
    view = game.view(0)
    assert (view["eggs"], view["supply"]) == ([1, 0], 17)
    assert view["hand"] == ["fox", "hen", "hen", "rooster"]
    assert view["discard_pile"] == ["rooster", "hen", "nest"]


def test_cards_just_drawn_cannot_be_played_in_the_same_turn():
    game = piou("nest fox hen rooster", IDLE, pile="hen hen rooster fox")
    game.play(0, "lay")
    assert refusal(game.play, 0, "hatch").code == "not_your_turn"


def test_the_last_token_can_be_laid_and_chicks_keep_theirs():
    game = piou("rooster hen nest fox | 7 | 2", "rooster hen nest fox | 6 | 2")

    game.play(0, "lay")

    assert game.view()["supply"] == 0
    assert refusal(game.play, 1, "lay").detail == (
        "laying needs an egg token and the supply is empty; hatch, steal or discard"
    )


def test_hatching_costs_two_hens_and_turns_an_egg_into_a_chick():
    game = piou("hen fox hen nest | 2", IDLE, pile="rooster fox hen")

    game.play(0, "hatch")

    view = game.view(0)
    assert (view["eggs"], view["chicks"], view["supply"]) == ([1, 0], [1, 0], 16)
    assert view["hand"] == ["fox", "nest", "rooster", "fox"]


@pytest.mark.parametrize(
    ("sent", "heard"), [({}, "Cluck cluck!"), ({"cluck": "Cot!"}, "Cot!"), ({"cluck": ""}, "")]
)
def test_one_hatches_while_clucking(sent, heard):
    game = piou("hen hen nest nest | 1", IDLE)
    events = game.ask("move", 0, {"type": "hatch", **sent})
    assert events[0]["data"]["move"] == {"type": "hatch", "cluck": heard}


def test_a_discard_is_the_oldest_of_equal_cards_and_lies_face_up():
    game = piou("hen fox hen nest", IDLE, pile="rooster fox", discards="fox")

    game.play(0, "discard hen")

    assert game.view(0)["hand"] == ["fox", "hen", "nest", "rooster"]
    assert game.view(None)["discard_pile"] == ["fox", "hen"]


def test_each_legal_move_is_listed_once_with_only_its_required_fields():
    game = piou("hen hen rooster nest | 1", IDLE)
    texts = ["lay", "hatch", "discard hen", "discard rooster", "discard nest"]
    assert game.legal(0) == [move(text) for text in texts]
    assert game.legal(1) == game.legal(None) == []


@pytest.mark.parametrize(
    ("seat", "text", "detail"),
    [
        (
            "rooster hen hen fox",
            "lay",
            "laying needs a rooster, a hen and a nest; you have no nest",
        ),
        ("fox fox nest nest", "lay", "you have no rooster and no hen"),
        ("hen fox fox nest | 1", "hatch", "hatching needs two hens; you have only one hen"),
        ("fox fox fox nest | 1", "hatch", "hatching needs two hens; you have no hen"),
        ("hen hen fox nest | 0 | 1", "hatch", "you have no egg, so lay or steal one first"),
        ("hen hen hen nest", "discard fox", "you have no fox; discard one of hen or nest"),
    ],
)
def test_an_illegal_move_is_told_what_it_lacks(seat, text, detail):
    error = refusal(piou(seat, IDLE).play, 0, text)
    assert error.code == "illegal_move"
    assert error.detail.endswith(detail)


def test_the_discards_are_reshuffled_in_the_middle_of_a_draw_with_the_cards_just_played():
    game = piou("rooster hen nest fox", IDLE, pile="fox", discards="hen")

    events = game.play(0, "lay")

    assert types(events) == ["moved", "drew", "shuffled", "drew", "awaited"]
    assert events[2]["data"]["cards"] == ["hen", "rooster", "hen", "nest"]
    assert game.view(0)["hand"] == ["fox", "fox", "hen", "rooster"]
    assert (game.view()["draw_pile"], game.view()["discard_pile"]) == (2, [])


def test_an_empty_draw_pile_is_not_renewed_until_a_card_is_needed():
    game = piou("fox hen hen hen", IDLE, pile="rooster")

    assert types(game.play(0, "discard fox")) == ["moved", "drew", "awaited"]
    assert game.view()["draw_pile"] == 0
    assert types(game.play(1, "discard nest")) == ["moved", "shuffled", "drew", "awaited"]


def test_the_third_chick_ends_the_game_with_no_draw_and_seats_rank_by_chicks_then_eggs():
    others = [f"{IDLE} | 5 | 0", f"{IDLE} | 0 | 1", f"{IDLE} | 1 | 1", f"{IDLE} | 0 | 1"]
    game = piou("hen hen fox fox | 1 | 2", *others)

    assert types(game.play(0, "hatch")) == ["moved", "finished"]
    assert game.result == {"winners": [0], "ranks": [1, 5, 3, 2, 3], "reason": "three_chicks"}


def test_the_turn_limit_ends_the_game_after_that_turns_draw_and_equals_share_the_win():
    game = piou(f"{IDLE} | 1", f"{IDLE} | 0", f"{IDLE} | 1", max_turns=2)
    game.play(0, "discard nest")

    assert types(game.play(1, "discard nest")) == ["moved", "drew", "finished"]
    assert game.result == {"winners": [0, 2], "ranks": [1, 3, 1], "reason": "turn_limit"}
    assert game.snapshot()["turn"] == 2


def test_a_third_chick_on_the_last_turn_is_a_win_by_three_chicks():
    game = piou("hen hen fox fox | 1 | 2", IDLE, max_turns=1)
    game.play(0, "hatch")
    assert game.result["reason"] == "three_chicks"


def test_the_turn_limit_is_a_thousand_unless_set():
    assert GameDriver("piou-piou").snapshot()["options"]["max_turns"] == 1000


def test_the_default_move_discards_the_card_held_longest_even_when_it_could_lay():
    game = piou("nest rooster hen hen | 1", IDLE)
    assert game.time_out()[0]["data"] == {"seat": 0, "by": "timeout", "move": move("discard nest")}
