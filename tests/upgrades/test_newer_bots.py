"""The released programs themselves, taken from git, meet `expert` and `gentle`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.compare import checkout_of
from roost.cli.ladder.downloading import download_ladder
from roost.client import Client
from tests.support.processes import Serve, eventually, roost

pytestmark = pytest.mark.slow

REVISIONS = {"1.0": "3db1b33", "1.1": "20be72e"}
RELEASED_ROOST = (sys.executable, "-P", "-m", "roost")
BOT = 'def play(position):\n    return position.random.choice(position.snapshot["legal"])\n'


@pytest.fixture(scope="module")
def releases():
    """Each release's source folder."""
    with ExitStack() as stack:
        yield {name: stack.enter_context(checkout_of(it)).folder for name, it in REVISIONS.items()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOST_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def server(releases, tmp_path_factory):
    """This Roost, on a store in which release 1.1 registered `expert`; and that player's token."""
    data, env = tmp_path_factory.mktemp("upgraded") / "data", {"PYTHONPATH": str(releases["1.1"])}
    with Serve(data, env=env, roost=RELEASED_ROOST) as old, Client(old.url) as client:
        token = client.register("expert", bot=True)
    with Serve(data, "--no-rate-limit") as new:
        yield new.url, token


def run(release, *words):
    """Run a released command, which must succeed. Return its output."""
    env = {**os.environ, "PYTHONPATH": str(release)}
    command = [*RELEASED_ROOST, *map(str, words)]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_released_programs_play_watch_and_verify_a_ladder_with_the_bots(releases, server, game):
    (url, token), old = server, releases["1.1"]
    Path("mine.py").write_text(BOT)
    with Client(url, token) as client:
        terms = {"allowed": ["expert"], "games": 6, "concurrency": 1, "paused": True}
        ladder = client.create_ladder("Cup", game, 2, bots=["gentle"], **terms)["id"]
        client.edit_ladder(ladder, bots=["gentle", "expert"], paused=False, wait_for_player=True)
        run(old, "bot", "mine:play", "--url", url, "--token", token, "--ladder", ladder)
        eventually(lambda: client.ladder(ladder)["status"] == "finished")
        rows = client.ladder(ladder)["standings"]
        assert {row["name"] for row in rows if row["games"]} == {
            "expert",
            "expert (house)",
            "gentle",
        }
        download_ladder(client, ladder, Path("new"))
        kept = client.ladder_file(ladder)
    assert "expert (house)" in run(old, "ladder", "show", ladder, "--url", url)
    run(old, "ladder", "download", ladder, "old", "--url", url)
    for download in ("old", "new"):
        run(old, "verify", "--ladder", download, "--checkpoint", kept, "--jobs", 1)
    assert roost("verify", "--ladder", "old", "--jobs", 1).returncode == 0


@pytest.mark.parametrize("release", REVISIONS)
def test_released_verifiers_call_the_bots_games_sound(releases, server, release):
    with Client(*server) as client:
        for game in ("piou-piou", "cluk-cluk"):
            seats = [{"bot": "expert"}, {"bot": "gentle"}]
            game_id = client.create_game(game, seats, bot_delay_ms=0)["id"]
            eventually(lambda game_id=game_id: client.game(game_id)["result"])
            Path(f"{game}.json").write_text(json.dumps(client.replay(game_id)))
    assert not roost(
        "arena", "piou-piou", "expert", "gentle", "--games", 2, "--replays", "arena"
    ).returncode
    for replay in ("piou-piou.json", "cluk-cluk.json", min(Path("arena").iterdir())):
        run(releases[release], "verify", replay)


def test_a_released_tournament_with_an_entrant_called_expert_resumes(releases):
    waits = "import os, time\n" + BOT.replace(
        "    return",
        "    while position.snapshot['id'] > 'piou-piou-2' and not os.path.exists('../go'):\n"
        "        time.sleep(0.02)\n    return",
    )
    Path("class").mkdir()
    Path("class/expert.py").write_text(waits)
    words = ["tournament", "piou-piou", "class", "random", "--games", "4", "--out", "out"]
    command, env = [*RELEASED_ROOST, *words, "--jobs", "1"], {"PYTHONPATH": str(releases["1.1"])}
    with subprocess.Popen(command, env={**os.environ, **env}, stderr=subprocess.DEVNULL) as old:
        try:
            eventually(lambda: [f.read_text().count("\n") for f in Path().rglob("*.jsonl")] == [3])
        finally:
            old.send_signal(signal.SIGINT)
    Path("go").touch()
    done = roost(*words, "--jobs", 1, "--json")
    assert "Resuming: 2 of 4" in done.stderr
    games = {row["name"]: row["games"] for row in json.loads(done.stdout)["standings"]}
    assert games == {"expert": 4, "random": 4}


def test_a_released_bot_plays_under_new_terms_and_its_verifier_gives_no_verdict(releases, server):
    (url, token), old = server, releases["1.1"]
    Path("mine.py").write_text(BOT)
    Path("class.txt").write_text("ada\n")
    terms = "--game piou-piou --roster class.txt --invitations --bot random --games 2"
    server_flags = "--url", url, "--token", token
    ladder = roost("ladder", "create", "Cup", *terms.split(), *server_flags).stdout.strip()
    code = roost("ladder", "invitations", ladder, *server_flags).stdout.split(",")[-2]
    flags = "--url", url, "--ladder", ladder, "--name", "not ada", "--entry-code", code
    assert "finished, 2 games rated" in run(old, "bot", "mine:play", *flags)
    run(old, "ladder", "download", ladder, "old", "--url", url)
    assert roost("ladder", "download", ladder, "new", "--url", url).returncode == 0
    for download in ("old", "new"):
        verify, env = ("verify", "--ladder", download), {**os.environ, "PYTHONPATH": str(old)}
        assert subprocess.run([*RELEASED_ROOST, *verify], env=env).returncode == 2
        assert "not ada had the invitation of ada" in roost(*verify, "--strict").stdout
