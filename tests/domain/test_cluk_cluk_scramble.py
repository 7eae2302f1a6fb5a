"""The scramble: action cards, the stash, and who is awaited."""

import pytest

from tests.domain.driver import GameDriver, after, data, move, refusal, types
from tests.domain.positions import cluk, pass_round


def test_a_take_moves_one_card_from_another_plate_to_ones_own():
    game = cluk("slim | take hide take", "double regular double")

    game.play(0, "take double 1")

    assert game.view()["plates"] == [["slim", "double"], ["regular", "double"]]
    assert (game.view(0)["hand"], game.view()["played"]) == (["hide", "take"], [True, False])


@pytest.mark.parametrize(
    ("text", "plates"),
    [
        ("shove double 1 2", [["slim"], [], ["regular", "double"]]),
        ("shove slim 0 2", [[], ["double"], ["regular", "slim"]]),
    ],
)
def test_a_shove_may_come_from_any_plate_even_ones_own(text, plates):
    game = cluk("slim | shove", "double", "regular")
    game.play(0, text)
    assert game.view()["plates"] == plates


def test_at_a_table_of_two_one_can_shove_only_ones_own_feed():
    game = cluk("slim slim | shove", "double")
    assert game.legal(0) == [move("shove slim 0 1"), move("pass")]


def test_a_hidden_chickens_plate_is_not_safe():
    game = cluk("double | hide", "slim | take")
    game.play(0, "hide")
    assert game.view()["hiding"] == [True, False]
    assert move("take double 0") in game.legal(1)


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("take slim 0", "you cannot take from your own plate; name another seat as the source"),
        ("take slim 1", "the plate of seat 1 has no slim; it has double"),
        ("take slim 2", "the plate of seat 2 has no slim; it has nothing"),
        ("take slim 3", "there is no seat 3; the seats are 0 to 2"),
        ("shove double 1 0", "a shove's target is neither yourself nor the source"),
        ("shove double 1 1", "a shove's target is neither yourself nor the source"),
        ("shove double 1 7", "there is no seat 7"),
        ("hide", "you have no hide card; play take or shove, or pass"),
        ("eat double", "your stash has no double"),
        ("take hormones 1", "the plate of seat 1 has no hormones"),
        ("shove hormones 1 2", "the plate of seat 1 has no hormones"),
    ],
)
def test_an_illegal_move_is_told_why_and_a_stash_is_out_of_reach(text, detail):
    error = refusal(cluk("slim | take shove", "double | | hormones", "").play, 0, text)
    assert error.code == "illegal_move"
    assert error.detail.startswith(detail)


def hoarded():
    game = cluk("regular | hoard", "regular", next_feed="hormones slim slim slim")
    game.play(0, "hoard")
    assert (game.view()["hoarding"], game.view()["sizes"]) == ([True, False], [1, 1])
    pass_round(game)
    return game


def test_a_hoard_puts_next_rounds_feed_face_down_in_a_stash_whose_size_is_public():
    game = hoarded()
    assert (game.view()["plates"], game.view()["stash_sizes"]) == ([[], ["slim"]], [1, 0])
    assert [game.view(seat)["stash"] for seat in (0, 1, None)] == [["hormones"], [], None]


def test_a_stashed_card_may_not_be_eaten_before_the_round_after():
    game = hoarded()
    assert refusal(game.play, 0, "eat hormones").detail == (
        "that hormones was stashed this round; you may eat it from the next one"
    )
    pass_round(game)

    game.play(0, "eat hormones")

    assert (game.view()["plates"][0], game.view(0)["stash"]) == (["slim", "hormones"], [])


def test_of_two_equal_stashed_cards_only_the_older_may_be_eaten():
    game = cluk("regular | hoard | double", "regular", next_feed="double slim")
    game.play(0, "hoard")
    pass_round(game)

    game.play(0, "eat double")

    assert "stashed this round" in refusal(game.play, 0, "eat double").detail


def test_a_hoard_outlasts_a_farmer_kept_away():
    game = cluk("regular | hoard", "regular", days="storm farmer weasel", next_feed="double slim")
    game.play(0, "hoard")
    pass_round(game)
    assert game.view(0)["stash"] == ["double"]


def test_any_number_of_cards_may_be_eaten_besides_the_one_action_card():
    game = cluk("slim | hide hoard | double regular slim", "regular")

    for text in ("eat double", "hide", "eat regular"):
        game.play(0, text)

    assert game.view()["plates"][0] == ["slim", "double", "regular"]
    assert game.legal(0) == [move("eat slim"), move("pass")]
    assert refusal(game.play, 0, "hoard").detail == (
        "you have played your one action card of this round; eat from your stash or pass"
    )


def test_a_seat_that_played_its_card_is_awaited_only_if_it_has_something_to_eat():
    game = cluk("slim | hide", "slim | hide | double", "slim")
    game.play(0, "hide")
    game.play(1, "hide")
    assert game.awaiting == [1, 2]


def test_a_card_stashed_this_round_does_not_keep_a_seat_awaited():
    game = hoarded()
    game.play(0, "hoard")
    assert game.awaiting == [1]


def test_a_seat_with_no_playable_card_is_still_awaited_since_its_hand_is_secret():
    game = cluk("slim | take", "")
    assert (game.awaiting, game.legal(0)) == ([0, 1], [move("pass")])


def test_a_pass_that_leaves_others_to_answer_keeps_the_step_and_the_deadline():
    game = cluk("slim", "slim", "slim")
    game.wait(10)

    assert types(game.play(1, "pass")) == ["moved"]

    shown = game.snapshot()
    assert (shown["step"], shown["awaiting"], shown["deadline"]) == (1, [0, 2], after(60))
    assert shown["view"]["passed"] == [False, True, False]
    assert refusal(game.play, 1, "hide").code == "not_your_turn"


@pytest.mark.parametrize("text", ["hide", "eat double"])
def test_any_other_move_cancels_all_passes_and_begins_a_new_wait(text):
    game = cluk("slim", "slim", "slim | hide | double slim")
    game.play(0, "pass")
    game.play(1, "pass")
    game.wait(10)

    game.play(2, text)

    shown = game.snapshot()
    assert (shown["step"], shown["awaiting"], shown["deadline"]) == (2, [0, 1, 2], after(70))


def test_whoever_acts_first_is_first():
    game = cluk("slim | take", "double", "slim | take")
    game.play(2, "take double 1")
    assert refusal(game.play, 0, "take double 1").code == "illegal_move"
    assert move("take double 2") in game.legal(0)


def test_six_passes_with_one_step_all_go_through_and_the_round_resolves_once():
    game = GameDriver("cluk-cluk", 6)
    for seat in (3, 0, 5, 1, 4, 2):
        game.ask("check_guards", 1, None)
        game.play(seat, "pass")
    assert types(game.events).count("laid") == 1
    assert game.snapshot()["step"] == 2


def test_the_scramble_ends_with_no_pass_when_nobody_can_act():
    game = cluk("slim | hide", "slim | hide")
    game.play(1, "hide")
    assert types(game.play(0, "hide"))[:3] == ["moved", "struck", "laid"]


def test_the_default_move_is_to_pass_and_the_default_scramble_is_a_race():
    game = cluk("slim | take | double", "double | hide")
    assert game.snapshot()["options"]["scramble"] == "race"
    assert [moved["move"] for moved in data(game.time_out(), "moved")] == [move("pass")] * 2


def test_an_ordered_round_opens_one_seat_further_each_time():
    game, openers = GameDriver("cluk-cluk", 3, scramble="ordered"), []
    for _ in range(5):
        openers.append(game.awaiting)
        pass_round(game)
    assert openers == [[0], [1], [2], [0], [1]]


def test_an_ordered_scramble_goes_up_from_the_last_mover_past_those_that_cannot_act():
    game, steps = cluk("slim", "slim", "slim", "slim", scramble="ordered"), []
    for seat, text in [(0, "pass"), (1, "hide"), (2, "pass"), (3, "hide"), (0, "pass")]:
        game.play(seat, text)
        steps.append((game.snapshot()["step"], game.awaiting))
    assert steps == [(2, [1]), (3, [2]), (4, [3]), (5, [0]), (6, [2])]
    assert "laid" in types(game.play(2, "pass"))
