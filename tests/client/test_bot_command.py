"""`roost bot` and the starter bots, as their users run them, against a real server."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random
from uuid import uuid4

import pytest
from click.testing import CliRunner

from roost.bots.calling import RESIGN
from roost.cli.bot import command
from roost.client import Client, Position
from roost.runner.tokens import sign_in, token_file
from roost.runner.watched_bot import WatchedBot
from tests.support.processes import ROOST, Process, Serve, eventually, free_port, roost

EXAMPLES = Path(__file__).parents[2] / "examples"

BOTS = """
import copy, json, os, time
import domain
from starter import play
from roost.client import Position

def reader(position):
    assert isinstance(position, Position) and type(position.events) is list and domain.OURS
    with open("seen.jsonl", "a") as seen:
        print(json.dumps([position.snapshot, copy.deepcopy(position).events]), file=seen)
    move = play(position)
    position.snapshot.clear()
    position.events.clear()
    return move

calls = 0
def clumsy(position):
    global calls
    calls += 1
    if calls == 1:
        raise KeyError("\\x1b[2J")
    return {2: {"type": "fly"}, 3: {**play(position), "wings": 2}}.get(calls) or play(position)

def quitter(position):
    return {"type": "resign"}

def held(position):
    open("asked", "w").close()
    while not os.path.exists("go"):
        time.sleep(0.02)
    return play(position)
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An author's folder, with a `domain` of their own."""
    shutil.copy(EXAMPLES / "starter.py", tmp_path)
    (tmp_path / "mine.py").write_text(BOTS)
    (tmp_path / "domain.py").write_text("OURS = True")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ROOST_HOME")
    for variable in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    for variable in ("ROOST_TOKEN", "ROOST_URL"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


@pytest.fixture
def name():
    return f"bot-{uuid4().hex[:8]}"


@pytest.fixture
def host(serve):
    with Client(serve.url) as client:
        client.register(f"host-{uuid4().hex[:8]}")
        yield client


def ladder_of(host, **settings):
    return host.create_ladder("Henhouse", "piou-piou", 2, bots=["heuristic"], **settings)["id"]


def row(host, ladder, name):
    return next(row for row in host.ladder(ladder)["standings"] if row["name"] == name)


def run(host, spec, ladder, *flags):
    return roost("bot", spec, "--url", host.url, "--ladder", ladder, *flags)


def held(url, ladder, name):
    """A bot that stops at its first move, until the file `go` exists."""
    words = [*ROOST, "bot", "mine:held", "--url", url, "--ladder", ladder, "--name", name]
    bot = Process(words, "bot.log")
    bot.is_ready = Path("asked").exists
    return bot


def test_the_python_starter_is_ranked_by_one_command(serve, host, name):
    flags = ["--url", serve.url, "--game", "cluk-cluk", "--players", 3, "--games", 2]
    done = roost("bot", "starter:play", *flags, "--name", name, "--receipts", "receipts.jsonl")
    assert done.returncode == 0, done.stderr
    assert "0 faults, 0 timeouts" in done.stderr
    ladder = re.search("/ladder/([0-9a-f]+)", done.stderr)[1]
    own = row(host, ladder, name)
    figures = "{:+} ({:+} to {:+})".format(own["elo"], *own["elo_interval"]).replace("+0", "0")
    assert f" {name} {figures} 2 " in re.sub(" +", " ", done.stdout)
    assert host.ladder(ladder)["verdict"]["sentence"] in done.stdout
    assert token_file(serve.url, name).stat().st_mode & 0o777 == 0o600
    assert token_file(serve.url, name).read_text().strip() not in done.stderr
    receipts = [json.loads(line) for line in Path("receipts.jsonl").read_text().splitlines()]
    assert {r["game"] for r in receipts} == {game["id"] for game in host.games(ladder=ladder)}


@pytest.mark.parametrize(("seconds", "is_quick"), [(0, True), (0.03, False)])
def test_a_bot_counts_as_quick_only_after_many_brief_moves(seconds, is_quick):
    Path("timed.py").write_text(
        f"import time\ndef play(it): time.sleep({seconds}); return {RESIGN}"
    )
    snapshot = {"id": "a", "options": {"move_seconds": 60}, "legal": []}
    with WatchedBot("timed:play") as bot:
        for _ in range(20):
            assert not bot.is_quick()
            bot(Position(snapshot, [], Random()))
        assert bot.is_quick() == is_quick


def test_the_shell_starter_plays_a_ladder_out(serve, host, name):
    ladder = ladder_of(host, games=1)
    words = ["sh", EXAMPLES / "starter.sh", serve.url, ladder, name]
    env = {**os.environ, "no_proxy": "127.0.0.1"}
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, env=env)
    assert (done.returncode, len(done.stderr.splitlines())) == (0, 1), done.stderr
    assert name in done.stdout
    [game] = host.games(ladder=ladder)
    assert game["result"]["reason"] == "three_chicks"


def test_a_bot_gets_its_seats_events_up_to_its_snapshot(host, name):
    ladder = ladder_of(host, games=2)
    with Client(host.url) as own:
        done = run(
            host, "mine:reader", f"{host.url}/#/ladder/{ladder}", "--token", own.register(name)
        )
        assert "0 faults" in done.stderr, done.stderr
        logs = {game["id"]: own.events(game["id"]) for game in own.games(ladder=ladder)}
    seen = [json.loads(line) for line in Path("seen.jsonl").read_text().splitlines()]
    assert {snapshot["id"] for snapshot, _ in seen} == logs.keys()
    assert all(events == logs[snapshot["id"]][: snapshot["seq"]] for snapshot, events in seen)


def test_each_fault_is_shown_with_its_position_and_costs_one_move(host, name):
    ladder = ladder_of(host, games=1)
    done = run(host, "mine:clumsy", ladder, "--name", name)
    assert done.returncode == 0, done.stderr
    for words in ("KeyError", "not a legal move", "not valid: wings", "3 faults, 0 timeouts"):
        assert words in done.stderr
    assert done.stderr.count("legal: [") == done.stderr.count("played instead") == 3
    assert "\x1b" not in done.stderr
    assert row(host, ladder, name)["faults"] == 3
    assert row(host, ladder, name)["games"] == 1


def test_a_version_enters_with_the_code_and_waits_for_the_start(host, name):
    ladder = ladder_of(host, games=1, entry_code="hens", starts_at="2999-01-01T00:00Z")
    words = ["bot", "starter:play", "--url", host.url, "--ladder", ladder, "--name", name]
    flags = ["--entry-code", "hens", "--bot-version", "v2"]
    with Process([*ROOST, *words, *flags], Path("bot.log")) as bot:
        eventually(lambda: "Waiting for the start" in bot.log.read_text())
        host.edit_ladder(ladder, starts_at=None)
        assert bot.process.wait(60) == 0, bot.log.read_text()
    assert row(host, ladder, f"{name}@v2")["games"] == 1


def test_a_benched_bot_says_so(host, name):
    done = run(host, "mine:quitter", ladder_of(host, concurrency=1), "--name", name)
    assert done.returncode == 1
    assert "benched for forfeiting" in done.stderr


def test_a_removed_bot_plays_out_its_game_and_says_so(host, name):
    ladder = ladder_of(host, concurrency=1)
    with held(host.url, ladder, name) as bot:
        host.remove_entrant(ladder, name)
        Path("go").touch()
        assert bot.process.wait(60) == 1
    assert "creator has removed the bot" in bot.log.read_text()
    assert row(host, ladder, name)["games"] == 1


def test_ctrl_c_leaves_the_ladder_and_forfeits_nothing(host, name):
    ladder = ladder_of(host, concurrency=2)
    with held(host.url, ladder, name) as bot:
        bot.process.send_signal(signal.SIGINT)
        eventually(lambda: row(host, ladder, name)["status"] == "left")
        Path("go").touch()
        assert bot.process.wait(60) == 0
    assert [game["result"]["reason"] for game in host.games(ladder=ladder)] == ["three_chicks"] * 2


def test_a_second_ctrl_c_quits_at_once(host, name):
    with held(host.url, ladder_of(host, concurrency=1), name) as bot:
        bot.process.send_signal(signal.SIGINT)
        eventually(lambda: "Ctrl-C again" in bot.log.read_text())
        assert bot.stop(signal.SIGINT) == 1
    assert "Traceback" not in bot.log.read_text()


def test_a_bot_survives_a_restart_of_the_server(home, name):
    serve = Serve(home / "data", "--web-processes", 1, roost=[sys.executable, "-P", "-m", "roost"])
    with serve, Client(serve.url) as host:
        host.register("host")
        ladder = ladder_of(host, games=3, concurrency=2)
        with held(serve.url, ladder, name) as bot:
            serve.stop()
            Path("go").touch()
            serve.start()
            assert bot.process.wait(90) == 0, bot.log.read_text()
        assert row(host, ladder, name)["games"] == 3
    assert "0 faults, 0 timeouts" in bot.log.read_text()


def test_a_kept_token_is_used_again_and_one_from_another_store_is_not_lost(serve, name):
    with Client(serve.url) as first, Client(f"{serve.url}/") as second:
        path = token_file(first.url, name)
        path.parent.mkdir(parents=True)
        path.write_text("an.old-token")
        assert (sign_in(first, name), sign_in(second, name.upper())) == (True, False)
    assert path.read_text().split() == ["an.old-token", second.token]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("", 2, "give --ladder ID to enter a ladder, or --game GAME"),
        ("--ladder x --games 3", 2, "go with --game"),
        ("--ladder henhouse", 2, "names no ladder"),
        (f"--ladder {'0' * 24}", 1, "no such ladder"),
        ("--game chess", 2, "piou-piou and cluk-cluk"),
        ("--game piou-piou --name random", 1, "is taken; choose another with --name"),
        ("--game piou-piou --token wrong", 1, "not a player's"),
        ("--game piou-piou --url localhost:80", 2, "write it like http://"),
        ("--game piou-piou --receipts no/such/file", 1, "no/such/file"),
        (f"--game piou-piou --url http://127.0.0.1:{free_port()}", 1, "start `roost serve`"),
    ],
    ids=lambda value: value if isinstance(value, str) and "127" not in value else "",
)
def test_a_mistake_gets_its_cause_and_no_traceback(serve, monkeypatch, flags, status, words):
    monkeypatch.setattr("roost.cli._remote._PATIENCE_SECONDS", 0)
    result = CliRunner().invoke(command, ["starter:play", "--url", serve.url, *flags.split()])
    assert (result.exit_code, type(result.exception)) == (status, SystemExit)
    assert words in result.output


def test_the_bot_stops_and_saves_the_evidence_if_the_servers_keys_change(host):
    host.pins_file.parent.mkdir(parents=True, exist_ok=True)
    host.pins_file.write_text(json.dumps({"keys": ["0" * 64]}))
    done = run(host, "starter:play", ladder_of(host, games=1), "--token", host.token)
    assert done.returncode == 1
    saved = re.search("Error: .*not signed by a pinned key. The evidence is in (.+)", done.stderr)[
        1
    ]
    assert json.loads(Path(saved).read_text())["checkpoints"][0].startswith("roost/ladder/")
