"""Programs for release 1.0 that play partly by plain HTTP run unchanged, and pass their audits."""

import json
import os
import subprocess
import sys
from uuid import uuid4

import pytest

from roost.cli.ladder.downloading import download_ladder
from roost.client import Client
from tests.lying.ladders import verify
from tests.support.processes import eventually
from tests.upgrades import old_programs

GAMES = 3


@pytest.fixture
def ada(serve, tmp_path):
    with Client(serve.url, home=tmp_path / "home") as client:
        client.register(uuid4().hex)
        yield client


@pytest.fixture
def run(ada, tmp_path):
    def run(program, *arguments):
        words = [sys.executable, old_programs.__file__, program, ada.url, ada.token, *arguments]
        env = {**os.environ, "ROOST_HOME": str(tmp_path / "home")}
        done = subprocess.run(words, env=env, capture_output=True, text=True, timeout=50)
        assert (done.returncode, done.stderr) == (0, "")

    return run


@pytest.fixture
def ladder(ada):
    terms = {"bots": ["random"], "games": GAMES, "concurrency": 2, "wait_for_player": True}
    return ada.create_ladder("Henhouse", "piou-piou", 2, **terms)["id"]


def sound_report(*arguments):
    status, text = verify(*arguments, "--json")
    assert status == 0, text
    return json.loads(text)


def audit(ada, ladder, tmp_path):
    """Check that all games were played and are sound. Return the cautions, and ada's entries."""
    eventually(lambda: ada.ladder(ladder)["status"] == "finished")
    folder, records = tmp_path / "ladder", tmp_path / "home" / "games"
    download_ladder(ada, ladder, folder)
    kept = ["--checkpoint", ada.ladder_file(ladder), *["--receipt", records] * records.exists()]
    sound_report("--ladder", folder, *kept)
    log = ada.ladder_events(ladder)
    assert [it.get("unplayed") for it in log if it["type"] == "rated"] == [None] * GAMES
    entries = [it.get("joins", False) for it in log if it["type"] == "entered"]
    return sound_report("--ladder", folder)["cautions"], entries


@pytest.mark.parametrize(
    ("program", "has_key"),
    [
        ("join_and_post_moves", True),
        ("join_and_post_a_resignation", True),
        ("join_and_delete_the_join", True),
        ("join_with_entropy_and_post_moves", False),
    ],
)
def test_a_seat_that_the_client_took_is_played_by_plain_http(run, ada, tmp_path, program, has_key):
    run(program)
    [game] = [record.stem for record in (tmp_path / "home" / "games").iterdir()]
    replay = tmp_path / "game.json"
    replay.write_text(json.dumps(ada.replay(game)))
    (tmp_path / "game.evidence.json").write_text(json.dumps(ada.evidence(game)))
    for kept in ([], ["--receipt", ada.record_file(game)]):
        report = sound_report(replay, "--public-key", ada.pins_file, *kept)
        assert (bool(report["signed"]), bool(report["cautions"])) == (has_key, has_key)


@pytest.mark.parametrize("program", ["enter_and_poll", "enter_and_stream"])
def test_an_entrant_that_plays_by_plain_http_keeps_its_entropy(run, ada, ladder, tmp_path, program):
    run(program, ladder)
    cautions, _ = audit(ada, ladder, tmp_path)
    assert ["not signed by the seat's key" in it["detail"] for it in cautions] == [True] * GAMES


@pytest.mark.parametrize(
    "program",
    ["enter_and_exit", "enter_and_close", "enter_in_a_child", "enter_and_go_on_as_another_player"],
)
def test_another_process_plays_after_the_entering_one_ends(run, ada, ladder, tmp_path, program):
    run(program, ladder)
    run("poll", ladder)
    assert audit(ada, ladder, tmp_path)[1] == [True, False]


@pytest.mark.parametrize(
    "program", ["enter_and_take_turns_late", "enter_and_poll_but_move_with_the_client"]
)
def test_an_entrant_that_moves_with_the_client_has_all_proof(run, ada, ladder, tmp_path, program):
    run(program, ladder)
    assert audit(ada, ladder, tmp_path) == ([], [True])


def test_an_entrant_that_has_left_is_not_entered_again_at_its_end(run, ada, ladder):
    run("enter_and_leave", ladder)
    changes = [it["type"] for it in ada.ladder_events(ladder)]
    assert [kind for kind in changes if kind in ("entered", "withdrew")] == ["entered", "withdrew"]


def test_the_entry_of_a_program_that_plays_is_left_alone(run, ada, ladder):
    ada.enter_ladder(ladder)
    run("enter_and_exit", ladder)
    assert [it["joins"] for it in ada.ladder_events(ladder) if it["type"] == "entered"] == [True]
