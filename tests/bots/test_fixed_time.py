"""On a server, the time that a house bot takes tells nothing of its cards."""

from itertools import count, islice

import pytest

from domain.analysis import chances
from domain.bots import HOUSE_BOT_NAMES, playouts, search
from domain.games.registry import GAMES
from tests.bots.positions import moments, position, staged
from workers import bot_turns
from workers.move_times import EVALUATING_MS


@pytest.mark.parametrize("bot", HOUSE_BOT_NAMES)
def test_a_move_takes_the_same_time_with_one_legal_move_as_with_several(monkeypatch, bot):
    """The clock here advances by 0.1 ms at each reading or evaluation, and 1 ms in a playout."""
    ticks, play_out, evaluate = [0], playouts._win_chance, chances.chances

    def tick(amount=1):
        ticks[0] += amount
        return ticks[0] / 10_000

    monkeypatch.setattr(bot_turns.time, "thread_time", tick)
    monkeypatch.setattr(playouts, "_win_chance", lambda *a: tick(10) and play_out(*a))
    monkeypatch.setattr(chances, "chances", lambda *a: tick() and evaluate(*a))
    taken = {}
    for referee, seat in islice(moments("piou-piou", 2, None), 120):
        table, shown = referee.table, position(referee, seat)
        if (choices := len(shown.snapshot["legal"])) not in taken:
            seats = [other._replace(kind="player") for other in table.seats]
            seats[seat] = table.seats[seat]._replace(name=bot)
            ticks[0] = 0
            move = bot_turns._choose_in_fixed_time(table._replace(seats=seats), seat, shown.events)
            assert move in shown.snapshot["legal"]
            taken[choices] = ticks[0]
    assert {1, 2, 3} <= taken.keys()
    assert max(taken.values()) - min(taken.values()) <= 1
    assert min(taken.values()) >= (600 if bot == "search" else 1)


def test_every_table_has_a_measured_time():
    assert {name: list(times) for name, times in EVALUATING_MS.items()} == {
        name: list(game.seats) for name, game in GAMES.items()
    }


def test_search_against_the_clock_still_takes_a_win():
    def one_hatch_from_winning(state):
        hand = ("hen", "hen", "fox", "nest")
        return state._replace(hands=(hand, state.hands[1]), eggs=(1, 0), chicks=(2, 2))

    readings = count()
    scene = staged("piou-piou", 2, None, one_hatch_from_winning)
    assert search(scene, used=lambda: next(readings) / 400)["type"] == "hatch"
