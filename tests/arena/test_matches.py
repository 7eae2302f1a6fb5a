from random import Random

import pytest

from domain.bots import heuristic, random
from roost.arena.game import Outcome, SeatOutcome, play_game
from roost.arena.schedule import Match
from roost.arena.standings import standings


def of_type(events, kind):
    return [event["data"] for event in events if event["type"] == kind]


def won_by(winners, bots=2):
    match = Match("piou-piou", ("random",) * bots, len(winners), 0)
    games = [[SeatOutcome(bot, float(bot == winner)) for bot in range(bots)] for winner in winners]
    return standings(match, [Outcome(number, seats) for number, seats in enumerate(games)])


def wins(outcome):
    return [outcome.of(entrant).win for entrant in range(len(outcome.seats))]


def test_on_each_deal_every_bot_sits_in_every_seat():
    match = Match("cluk-cluk", ("random",) * 4, 40, seed=3)
    for first in range(0, 40, 4):
        seatings = [match.seating(number) for number in range(first, first + 4)]
        assert [sorted(seat) for seat in zip(*seatings, strict=True)] == [[0, 1, 2, 3]] * 4


def test_a_bot_does_not_always_follow_the_same_neighbour():
    seatings = map(Match("cluk-cluk", ("random",) * 4, 80, seed=3).seating, range(80))
    assert {seating[seating.index(0) - 1] for seating in seatings} == {1, 2, 3}


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_the_games_of_one_deal_have_the_same_cards_and_the_next_deal_has_others(game):
    match = Match(game, ("heuristic", "a:bot"), 3, seed=1)
    decks = [of_type(play_game(match, [heuristic] * 2, n)[1], "shuffled")[0] for n in range(3)]
    assert decks[0] == decks[1] != decks[2]


def test_cluk_cluk_is_played_ordered():
    _, events = play_game(Match("cluk-cluk", ("random",) * 3, 1, 0), [random] * 3, 0)
    assert {len(wait["seats"]) for wait in of_type(events, "awaited")} == {1}


def test_a_bot_gets_every_event_so_far_and_no_secret():
    positions = []

    def spy(position):
        positions.append(position)
        return random(position)

    play_game(Match("piou-piou", ("a:spy", "heuristic"), 1, 0), [spy, heuristic], 0)
    for position in positions:
        assert [e["seq"] for e in position.events] == [*range(1, position.snapshot["seq"] + 1)]
    events, you = positions[-1].events, positions[-1].snapshot["you"]
    assert {shuffle["cards"] for shuffle in of_type(events, "shuffled")} == {None}
    assert {draw["seat"] for draw in of_type(events, "drew") if draw["cards"]} == {you}


def test_a_bot_that_changes_its_position_does_not_change_the_game():
    def vandal(position):
        move = dict(heuristic(position))
        for event in position.events:
            event["data"].clear()
        for legal in position.snapshot["legal"]:
            legal.clear()
        position.snapshot["options"].clear()
        return move

    match = Match("piou-piou", ("a:bot", "heuristic"), 1, 0)
    assert play_game(match, [vandal, heuristic], 0) == play_game(match, [heuristic, heuristic], 0)


@pytest.mark.parametrize("extra", [{"cluck": "x" * 41}, {"cluck": 7}, {"volume": 11}])
def test_a_field_that_a_server_would_refuse_is_a_fault(extra):
    def bot(position):
        move = heuristic(position)
        return {**move, **extra} if move["type"] == "hatch" else move

    outcome, _ = play_game(Match("piou-piou", ("a:bot", "heuristic"), 1, 0), [bot, heuristic], 0)
    assert next(iter(extra)) in outcome.of(0).first_fault


def test_a_bot_that_resigns_loses():
    match = Match("cluk-cluk", ("a:bot", "random"), 1, 0)
    assert wins(play_game(match, [lambda _: {"type": "resign"}, random], 0)[0]) == [0, 1]


def test_a_shared_win_counts_as_a_fraction():
    match = Match("cluk-cluk", ("random",) * 4, 30, 0)
    shares = [wins(play_game(match, [random] * 4, number)[0]) for number in range(30)]
    assert [sum(game) for game in shares] == pytest.approx([1] * 30)
    assert any(0.5 in game for game in shares)


@pytest.mark.parametrize(
    ("winners", "significant"),
    [
        ([0] * 10, False),  # five deals: equal bots do this one time in 16
        ([0] * 12, True),  # six deals: one time in 32
        ([0, 1] * 500, False),
        ([0, 0] * 55 + [1, 1] * 45, False),
        ([0, 0] * 10 + [0, 1] * 90, True),
    ],
)
def test_significance_is_judged_deal_by_deal(winners, significant):
    assert won_by(winners)["comparisons"][0]["significant"] is significant


@pytest.mark.parametrize("bots", [2, 4])
def test_equal_bots_are_seldom_told_apart(bots):
    rng = Random(1)
    results = [won_by([rng.randrange(bots) for _ in range(100)], bots) for _ in range(300)]
    assert sum(any(c["significant"] for c in r["comparisons"]) for r in results) <= 15
