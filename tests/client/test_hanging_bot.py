"""`roost bot` with a program in another language, and with a bot that hangs."""

import re
import signal
from uuid import uuid4

import pytest

from roost.client import Client
from tests.arena.children import assert_ended, recorded
from tests.support.processes import ROOST, Process, eventually, roost

# It catches everything, so nothing inside its own process could stop it.
HANGS = """
import os, time
def play(position):
    print(os.getpid(), file=open("pids", "a"))
    while True:
        try:
            time.sleep(60)
        except BaseException:
            pass
"""


@pytest.fixture
def flags(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ROOST_HOME")
    for variable in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    return ["--url", serve.url, "--game", "piou-piou", "--games", 2, "--against", "heuristic"]


@pytest.mark.slow
def test_a_program_plays_a_ladder_under_the_name_of_its_file(flags):
    name = f"js-{uuid4().hex[:8]}"
    roost("starter", "javascript", f"{name}.js")
    done = roost("bot", f"exec:node {name}.js", *flags)
    assert done.returncode == 0, done.stderr
    assert "0 faults, 0 timeouts" in done.stderr
    assert name in done.stdout


@pytest.mark.slow
def test_a_bot_that_hangs_is_reported_and_sigterm_ends_the_run(serve, flags, tmp_path):
    (tmp_path / "stuck.py").write_text(HANGS)
    with Process([*ROOST, "bot", "stuck:play", *flags, "--name", uuid4().hex], "bot.log") as bot:
        eventually(lambda: "The bot has not answered for" in bot.log.read_text())
        bot.process.send_signal(signal.SIGTERM)
        assert bot.process.wait(30) == 0, bot.log.read_text()
    assert_ended(recorded())
    with Client(serve.url) as client:
        games = client.games(ladder=re.search("/ladder/([0-9a-f]+)", bot.log.read_text())[1])
        assert {game["result"]["reason"] for game in games} == {"forfeit"}
