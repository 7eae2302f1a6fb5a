"""The built-in sandbox, against bots that try each limit in a few bounded steps."""

import json
import os
import shutil
import socket
from pathlib import Path

import pytest

from roost.bots.sandbox import NoSandbox, bubblewrap, require_sandbox
from tests.support.processes import roost

pytestmark = pytest.mark.slow

PLAYS = 'def play(position):\n    return position.snapshot["legal"][0]\n'
TRIES = """
import json, os, socket, sys

def worked(attempt):
    try:
        attempt()
    except (OSError, MemoryError):
        return False
    return True

def fill(folder):
    for number in range(5):
        with open(f"{folder}/{number}", "wb") as file:
            file.write(bytes(20 << 20))

def of_every_process(name):
    found = []
    for process in filter(str.isdigit, os.listdir("/proc")):
        worked(lambda: found.append(open(f"/proc/{process}/{name}", "rb").read()))
    return b"".join(found)

def fork():
    children = []
    try:
        for _ in range(100):
            children.append(os.posix_spawnp("sleep", ["sleep", "10"], {}))
    finally:
        for child in children:
            os.kill(child, 9)
            os.waitpid(child, 0)

print(json.dumps({
    "its own file": worked(lambda: open(__file__).close()),
    "a small file": worked(lambda: open("/tmp/notes", "w").close()),
    "the network": worked(lambda: socket.create_connection(("127.0.0.1", PORT), 2).close()),
    "the token": "ROOST_TOKEN" in os.environ or b"ROOST_TOKEN" in of_every_process("environ"),
    "the seed": b"98765" in of_every_process("cmdline"),
    "being root": os.getuid() == 0,
    "open files": worked(lambda: [open(__file__) for _ in range(300)]),
    "the host's files": any(map(os.path.exists, HIDDEN)),
    "writing": any(worked(lambda: open(f"{it}/new", "w").close()) for it in (".", "/", "/dev")),
    "the disk": worked(lambda: fill("/tmp")) or worked(lambda: fill("/dev/shm")),
    "memory": worked(lambda: bytes(600 << 20)),
    "processes": worked(fork),
}), file=sys.stderr)
"""
SHARES_MEMORY = """
import mmap, time
with open("/proc/self/comm", "wb") as name:
    name.write(b"\\rVmSwap: -99999")
shared = mmap.mmap(-1, 160 << 20)
for _ in range(160):
    shared.write(b"x" * (1 << 20))
time.sleep(3)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROOST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ROOST_TOKEN", "the host's")
    Path("home").mkdir()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def tournament(*words):
    flags = "--games", 2, "--jobs", 1, "--no-luck", "--out", "out", "--json", "--restart"
    done = roost("tournament", "piou-piou", *flags, *words)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["standings"]}


def errors(name):
    return Path(f"out/errors/{name}.log").read_text()


@pytest.mark.parametrize("layout", ["class/{}.py", "class/{}/bot.py"])
def test_a_bot_gets_nothing_that_it_tries_for(layout):
    own, rival = layout.format("ada"), layout.format("bob")
    with socket.create_server(("127.0.0.1", 0)) as server:
        hidden = [os.path.abspath(it) for it in (rival, "home", "out")] + ["bob.py", "../bob"]  # noqa: PTH100
        facts = f"PORT, HIDDEN = {server.getsockname()[1]}, {hidden!r}\n"
        write({own: facts + TRIES + PLAYS, rival: PLAYS})
        assert tournament("class", "--sandbox", "--seed", 98765)["ada"]["faults"] == 0
    tried = json.loads(errors("ada").splitlines()[1])
    assert [name for name, worked in tried.items() if worked] == ["its own file", "a small file"]


def test_memory_that_the_kernels_limit_misses_and_a_hang_end_the_bot():
    write({"class/ada.py": SHARES_MEMORY + PLAYS, "class/bob.js": "while (true);"})
    flags = "--sandbox", "--memory", 128, "--move-seconds", 0.2, "--games", 6
    found = tournament("class", "random", *flags)
    assert "over 128 MiB of memory" in errors("ada")
    assert "hung" in errors("bob")
    assert (found["random"]["rank"], found["random"]["wins"]) == (1, 0)


def test_both_starters_play_in_the_sandbox_of_the_arena():
    for language in ("python", "javascript"):
        assert roost("starter", language).returncode == 0
    bots = "my_bot:play", "exec:node my_bot.js"
    done = roost("arena", "piou-piou", *bots, "--games", 2, "--sandbox", "--hide-names", "--json")
    assert [bot["faults"] for bot in json.loads(done.stdout)["bots"]] == [0, 0], done.stderr
    assert "sees only its main file" in done.stderr


def test_under_a_wrapper_loose_files_cannot_read_each_other_and_the_run_can_resume():
    looks = 'import os, sys\nprint([it for it in os.listdir() if ".py" in it], file=sys.stderr)\n'
    write({"class/ada.py": looks + PLAYS, "class/bob.py": PLAYS})
    flags = "--games", 2, "--no-luck", "--out", "out", "--wrap", "env --chdir={folder}"
    runs = [roost("tournament", "piou-piou", "class", *flags) for _ in range(2)]
    assert errors("ada").splitlines()[1] == "['ada.py']"
    assert "Resuming" in runs[1].stderr


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda words: ("env",), "see this command's environment"),
        (lambda words: words[words.index(shutil.which("bwrap")) :], "this command's environment"),
        (
            lambda words: (*words[: words.index("prlimit")], "--share-net"),
            "reach this machine's servers",
        ),
        (lambda words: ("false",), "does not start"),
    ],
)
def test_a_wrapper_that_lets_a_bot_out_is_no_sandbox(change, problem):
    with pytest.raises(NoSandbox, match=problem):
        require_sandbox(change(bubblewrap()))


def test_without_bubblewrap_nothing_is_run(monkeypatch):
    write({"class/ada.py": "open('ran', 'w')\n" + PLAYS})
    monkeypatch.setenv("PATH", "")
    done = roost("tournament", "piou-piou", "class", "random", "--sandbox")
    assert (done.returncode, "apt install bubblewrap" in done.stderr) == (2, True)
    assert not list(Path().rglob("ran"))


def test_with_hidden_names_nothing_that_a_bot_is_given_tells_who_it_plays():
    tells = """
import json, sys
def play(position):
    if position.snapshot["turn"] < 3:
        on_game_end(position)
    return position.snapshot["legal"][0]
def on_game_end(position):
    print(json.dumps([position.snapshot, position.events[:4]]), file=sys.stderr)
play.on_game_end = on_game_end
"""
    write({"class/ada.py": tells, "class/grace.py": PLAYS})
    for flags, is_told in (((), True), (("--hide-names",), False)):
        tournament("class", "heuristic", "--games", 6, *flags)
        shown = "\n".join(line for line in errors("ada").splitlines() if line.startswith("["))
        events = [json.loads(path.read_text())["events"] for path in Path("out/replays").iterdir()]
        for clue in ("grace", "heuristic", "piou-piou-"):
            assert (clue in shown) == is_told
        assert any(event["hash"] in shown for log in events for event in log) == is_told


def test_two_bots_that_cannot_start_win_nothing_and_are_level():
    write({"class/ada.py": "def play(:", "class/bob.py": "def play(:"})
    found = tournament("class")
    assert [(row["rank"], row["games"], row["wins"]) for row in found.values()] == [
        (None, 0, 0)
    ] * 2
    found = tournament("class", "random", "heuristic", "--games", 12)
    assert [(found[it]["rank"], found[it]["wins"]) for it in ("ada", "bob")] == [(3, 0)] * 2
