"""A hosted contest from its first command to its verdict, with real processes."""

import csv
import json
import signal
from pathlib import Path

import pytest

from roost.client import Client
from tests.support.processes import ROOST, Process, Serve, eventually, roost

pytestmark = pytest.mark.slow

STARTERS = Path(__file__).parents[2] / "roost" / "starters"
PYTHON, JAVASCRIPT = ((STARTERS / name).read_text() for name in ("python.py", "javascript.js"))
HANGS_LATER = f"""{PYTHON}
import sys, time
good = play
def play(position):
    if position.snapshot["deadline"] and position.snapshot["turn"] > 4:  # so not in its trial
        print("I play", position.snapshot["seats"][1 - position.snapshot["you"]], file=sys.stderr)
        time.sleep(60)
    return good(position)
"""
CLASS = {
    "ada.py": PYTHON,
    "Jo Ng/bot.js": JAVASCRIPT,
    "crash.py": "def play(position):\n    return 1 / 0\n",
    "hang.py": "import time\ndef play(position):\n    time.sleep(60)\n",
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOST_HOME", str(tmp_path / "teacher"))
    with Serve(tmp_path / "data") as running:
        monkeypatch.setenv("ROOST_URL", running.url)
        yield running


def run(*words, status=0):
    done = roost(*words)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def sheet(text):
    return {row["name"]: row for row in csv.DictReader(text.removeprefix("\ufeff").splitlines())}


def test_a_class_plays_through_a_replacement_and_both_restarts(server, monkeypatch):
    write("class", CLASS)
    names = [Path(name).parts[0].removesuffix(".py") for name in CLASS]
    Path("class.csv").write_text(
        "ID;Name\n" + "".join(f"s{n};{it}\n" for n, it in enumerate(names))
    )
    token = run("register", "teacher").strip()
    terms = (
        "--roster class.csv --invitations --hosted --unlimited --move-seconds 20 --concurrency 1"
    )
    ladder = run("ladder", "create", "Term", "--game", "piou-piou", *terms.split()).strip()
    code = sheet(run("ladder", "invitations", ladder))["ada"]["invitation"]
    Path("class/hang.py").unlink()
    run("submit", "class", "--ladder", ladder)
    assert "No submission is run" in roost("ladder", "run", ladder, "--wrap", "env").stderr

    with (
        Client(server.url, token) as host,
        Process([*ROOST, "ladder", "run", ladder], "log") as runner,
    ):

        def plays_on(row="ada@v1"):
            def games():
                return sum(
                    it["games"] for it in host.ladder(ladder)["standings"] if it["name"] == row
                )

            before = games()
            eventually(lambda: games() > before + 1, 60, pause=0.3)

        plays_on()
        assert "ZeroDivisionError" in run("ladder", "submissions", ladder, "--name", "crash")
        assert "already" in roost("ladder", "run", ladder).stderr
        runner.stop(signal.SIGKILL), runner.start(), plays_on()
        server.stop(), server.start(), plays_on()

        with monkeypatch.context() as student:
            student.setenv("ROOST_HOME", str(Path("ada").absolute()))
            write(
                "mine", {"bad.py": "def play(position):\n    return 'x'", "good.py": PYTHON + "#"}
            )
            flags = "--ladder", ladder, "--name", "ada l", "--entry-code", code
            assert "not a legal move" in run("submit", "mine/bad.py", *flags, status=1)
            plays_on()
            assert "has passed" in run("submit", "mine/good.py", "--ladder", ladder)
            plays_on("ada@v3")
            assert "v2" in run("ladder", "submissions", ladder, "--save", "saved")
            assert len(list(Path("saved").iterdir())) == 3
        run("ladder", "stop", ladder)
        assert runner.process.wait(60) == 0, Path("log").read_text()
        assert host.ladder(ladder)["uncounted"] == []

    table = sheet(run("ladder", "show", ladder, "--csv", "standings"))
    ids = {name: (row["student_id"], row["timeouts"], row["faults"]) for name, row in table.items()}
    assert ids == {
        "ada@v1": ("s0", "0", "0"),
        "ada@v3": ("s0", "0", "0"),
        "Jo Ng@v1": ("s1", "0", "0"),
    }
    run("ladder", "download", ladder, "saved ladder")
    assert "Its host, teacher, ran the bots" in run(
        "verify", "--ladder", "saved ladder", "--strict"
    )


def test_a_bot_that_hangs_loses_its_game_and_cannot_void_it(server):
    odd = 'def play(position):\n    raise ValueError("\\udce9")'
    write("class", {"late.py": HANGS_LATER, "hang.py": CLASS["hang.py"], "odd.py": odd})
    run("register", "teacher")
    terms = "--entry-code acorn --hosted --hide-names --bot heuristic --games 1 --move-seconds 3"
    ladder = run("ladder", "create", "Term", "--game", "piou-piou", *terms.split()).strip()
    run("submit", "class", "--ladder", ladder)
    run("ladder", "run", ladder)
    shown = json.loads(run("ladder", "show", ladder, "--json"))
    found = [(it["name"], it["wins"], it["faults"], it["timeouts"]) for it in shown["standings"]]
    assert found == [("heuristic", 1, 0, 0), ("late@v1", 0, 3, 0)]
    assert "it hung" in run("ladder", "submissions", ladder, "--name", "hang")
    assert "has failed" in run("ladder", "submissions", ladder, "--name", "odd")
    errors = run("ladder", "submissions", ladder, "--name", "late")
    assert "its time ran out" in errors
    assert "'name': 'seat " in errors


def test_a_version_that_passes_after_a_round_robins_first_game_leaves_the_old_one_in(server):
    slow = "import time\ntime.sleep(4)\n" + PYTHON  # to load
    write(
        "class",
        {
            "ada.py": PYTHON,
            "bob.py": PYTHON.replace("):\n", "):\n    __import__('time').sleep(0.1)\n", 1),
        },
    )
    write("mine", {"slow.py": slow})
    token = run("register", "teacher").strip()
    terms = "--allow ada --allow bob --invitations --hosted --round-robin --paused --games 6"
    flags = *terms.split(), "--concurrency", 1, "--grace-seconds", 0
    ladder = run("ladder", "create", "Final", "--game", "piou-piou", *flags).strip()
    run("submit", "class", "--ladder", ladder)
    with (
        Client(server.url, token) as host,
        Process([*ROOST, "ladder", "run", ladder], "log") as runner,
    ):
        eventually(lambda: len(host.ladder(ladder)["standings"]) == 2, pause=0.2)
        host.submit(ladder, "mine/slow.py", name="ada")
        host.edit_ladder(ladder, paused=False)
        assert runner.process.wait(90) == 0
        found = {it["name"]: (it["games"], it["missed"]) for it in host.ladder(ladder)["standings"]}
    assert found == {"ada@v1": (6, 0), "bob@v1": (6, 0)}
    assert "ada's v2 cannot be entered" in Path("log").read_text()
