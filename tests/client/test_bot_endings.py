"""`roost bot` tells a bot that asks how each game ended."""

import re
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from roost.client import Client
from tests.arena.test_endings import games_told, listener, told
from tests.support.processes import ROOST, Process, roost

pytestmark = pytest.mark.slow


@pytest.fixture
def host(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Client(serve.url) as client:
        client.register(uuid4().hex)
        yield client


def words(host, ladder, spec):
    return "bot", spec, "--url", host.url, "--ladder", ladder["id"], "--name", uuid4().hex


def test_a_program_is_told_once_of_each_game_even_if_it_had_no_turn(host):
    Path("bot.py").write_text(listener())
    Path("rival.py").write_text("def play(position): return {'type': 'resign'}")
    ladder = host.create_ladder("Ends", "piou-piou", 2, bots=[], games=6)
    with Process([*ROOST, *words(host, ladder, "rival:play")], "rival.log"):
        done = roost(*words(host, ladder, f"exec:{sys.executable} bot.py"))
    assert done.returncode == 0, done.stderr
    assert sorted(games_told()) == sorted(game["id"] for game in host.games(ladder=ladder["id"]))
    movers = []
    for snapshot, events in told():
        assert snapshot["result"]["winners"] == [snapshot["you"]]
        assert [event["seq"] for event in events] == [*range(1, snapshot["seq"] + 1)]
        movers.append(any(event["type"] == "moved" for event in events))
    assert not all(movers)


def test_a_function_that_hangs_when_told_misses_no_turn(host):
    Path("bot.py").write_text(listener(end="time.sleep(60)"))
    terms = {"games": 4, "concurrency": 2, "move_seconds": 6}
    ladder = host.create_ladder("Ends", "piou-piou", 2, bots=["heuristic"], **terms)
    done = roost(*words(host, ladder, "bot:play"))
    assert done.returncode == 0, done.stderr
    assert "0 faults, 0 timeouts, 3 failures of on_game_end" in done.stderr
    assert re.search("within 1.5 s. After 3 hangs in a row, it is told no more", done.stderr)
