"""Each guide's commands, in order, give the result that it promises."""

import csv
import json
import shutil

import pytest

from tests.manual.reader import follow
from tests.support.manual import PAGES, examples

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shell_tools")]


def needs(*programs):
    is_missing = not all(map(shutil.which, programs))
    return pytest.mark.skipif(is_missing, reason=f"this test needs {' and '.join(programs)}")


def test_every_guide_has_a_test():
    guides = [path.stem for path in PAGES.values() if path.parent.name == "guides"]
    assert [it for it in guides if f"test_{it.replace('-', '_')}" not in globals()] == []


def test_play(tmp_path):
    assert "<title>Roost</title>" in follow(tmp_path, "play.md")


@needs("node")
def test_write_a_bot(tmp_path):
    printed = follow(tmp_path, "README.md", "write-a-bot.md")

    assert "my_bot against the house: finished, 300 games rated" in printed
    assert "Henhouse: finished, 10 games rated" in printed
    assert (tmp_path / "bots/results/report.html").exists()
    seeded = "".join(examples("write-a-bot.md", "text")[1:]).splitlines()
    assert [line for line in seeded if line.strip() != "…" and line not in printed] == []


@needs("node", "bwrap")
def test_run_a_contest(tmp_path):
    the_runner_exits = {"roost ladder show $LADDER --csv": "wait $!"}
    printed = follow(tmp_path, "README.md", "run-a-contest.md", before=the_runner_exits)

    with (tmp_path / "contest/grades.csv").open(encoding="utf-8-sig") as file:
        grades = {row["student_id"]: (row["games"], row["faults"]) for row in csv.DictReader(file)}
    assert grades == dict.fromkeys(("1001", "1002", "1003", ""), ("24", "0"))
    assert "cup: sound" in printed
    assert (tmp_path / "contest/results/report.html").exists()


def test_build_on_the_api(tmp_path):
    printed = follow(tmp_path, "README.md", "build-on-the-api.md")

    results = [json.loads(line) for line in printed.splitlines() if line.startswith('{"winners')]
    assert [result["reason"] for result in results] == ["three_chicks", "feed_gone"]
    assert "replay.json: sound" in printed
    assert '"code": "not_running"' in printed
    assert printed.count(" was won by ") == 3


def test_settle_a_dispute(tmp_path):
    printed = follow(tmp_path, "README.md", "settle-a-dispute.md")

    assert "game.json: sound" in printed
    assert "forged.json: not sound" in printed
    assert "The exit status is 1." in printed
    assert '"status": "rejected"' in printed
    assert printed.count("ladder: sound") == 2


def test_operate(tmp_path):
    printed = follow(tmp_path, "operate.md", before={"if [ -e roost-data ]": "stop_all"})

    assert (tmp_path / "service/roost-data.old").is_dir()
    assert '"games": 6' in printed
    assert len([*tmp_path.glob("service/replays/*[0-9a-f].json")]) >= 6
    assert "an offensive name" in printed


def test_contribute(tmp_path):
    printed = follow(tmp_path, "contribute.md")

    assert " passed" in printed
    assert "1 created" in printed
    assert " moved " in printed
