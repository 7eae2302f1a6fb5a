import csv
import json
import re
import signal
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

from roost.arena.entrants import bots_in, named_bot
from roost.bots.sandbox import require_sandbox
from roost.cli import starter
from roost.cli.tournament import command
from roost.evidence.verifier.game import read_replay, verify
from roost.runner.standings_text import elo_text
from tests.arena.children import FIRST_MOVE, HANGS_WITH_CHILDREN, assert_ended, recorded
from tests.support import manual
from tests.support.processes import ROOST, eventually, roost

pytestmark = pytest.mark.usefixtures("folder")

MANUAL = manual.page("sandbox.md")


def tournament(*words):
    done = roost("tournament", *words, "--json")
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    return results, {row["name"]: row for row in results["standings"]}, done.stderr


def rows_of(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def without_times(results):
    return {**results, "standings": [{**r, "thinking_seconds": 0} for r in results["standings"]]}


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), set(), []
        self.feed(Path(file).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes.update(dict(attributes))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.slow
def test_a_class_is_ranked_whatever_its_bots_do(folder):
    own_helper = "import helper\nassert helper.OWNER == open('owner').read()\n" + FIRST_MOVE
    for name in ("ada", "=<img src=x>"):
        files = {"bot.py": own_helper, "helper.py": f"OWNER = {name!r}", "owner": name}
        folder({f"class/{name}/{file}": text for file, text in files.items()})
    folder({"class/crash/run": "echo last words >&2; exit 1", "class/notes.txt": ""})
    CliRunner().invoke(starter.command, ["javascript", "class/grace"])
    results, rows, said = tournament(
        "piou-piou", "class", "heuristic", "--games", 20, "--seed", 1, "--jobs", 1, "--out", "out"
    )

    assert {name: (row["games"], row["faults"], row["forfeits"]) for name, row in rows.items()} == {
        **dict.fromkeys(("ada", "=<img src=x>", "grace", "heuristic"), (6, 0, 0)),
        "crash": (0, 24, 8),  # it missed its games, so they count for nobody
    }
    assert list(rows)[-1] == "crash"
    assert results["verdict"]["leader"] == next(iter(rows))
    assert "crash forfeits game" in said
    assert "class/notes.txt is left out" in said
    assert Path("out/errors/crash.log").read_text().count("last words") == 24

    table, seats = rows_of("out/standings.csv"), rows_of("out/games.csv")
    assert [int(row["elo"]) for row in table] == [row["elo"] for row in rows.values()]
    assert "'=<img src=x>" in [row["name"] for row in table]
    assert list(Counter((row["name"], row["seat"]) for row in seats).values()) == [4] * 10

    replays = [read_replay(f.read_bytes(), 2**24) for f in sorted(Path("out/replays").iterdir())]
    assert [verify(replay)["problems"] for replay in replays] == [[]] * 20
    deals = [replay["events"][0]["data"]["commitment"] for replay in replays]
    assert (deals[::2], len(set(deals))) == (deals[1::2], 10)

    page = Page("out/report.html")
    assert page.texts.count("=<img src=x>") == 2
    assert {results["verdict"]["sentence"], elo_text(rows["ada"])} <= {*page.texts}
    assert (page.tags["svg"], sum(text.endswith("%") for text in page.texts)) == (5, 12)
    assert not {"src", "href"} & page.attributes


@pytest.mark.slow
def test_a_bot_that_only_hangs_is_given_up_and_leaves_no_process(folder):
    folder({"slow/bot.py": HANGS_WITH_CHILDREN})
    flags = "--games", 4, "--jobs", 1, "--move-seconds", 0.3
    _, rows, said = tournament("piou-piou", "slow/bot.py:play", "random", *flags)
    row = rows["slow/bot.py:play"]
    assert (row["timeouts"], row["forfeits"], row["wins"]) == (6, 4, 0)
    assert re.search("slow/bot.py:play: .* the bot hung", said)
    assert_ended(recorded("slow/pids"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
def test_a_killed_tournament_leaves_no_process(folder, number):
    folder({"bot.py": HANGS_WITH_CHILDREN})
    words = [*ROOST, "tournament", "piou-piou", "bot:play", "random", "--jobs", "1"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(recorded)
        finally:
            process.send_signal(number)
    assert_ended(recorded())


@pytest.mark.slow
def test_it_resumes_after_ctrl_c_with_the_same_results(folder):
    bot = (
        "import os, random, time\n"
        "def play(position):\n"
        "    print(position.snapshot['id'], file=open('asked', 'a'))\n"
        "    while position.snapshot['id'] > 'cluk-cluk-06' and not os.path.exists('go'):\n"
        "        time.sleep(0.02)\n"
        "    return random.choice(position.snapshot['legal'])\n"
    )
    folder({"bot.py": bot})
    words = "cluk-cluk", "bot:play", "random", "heuristic", "--players", "3", "--games", "12"
    line = [*ROOST, "tournament", *words, "--jobs", "1"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            eventually(lambda: [f.read_text().count("\n") for f in Path().rglob("*.jsonl")] == [7])
        finally:
            process.send_signal(signal.SIGINT)
        assert "Stopped after 6 of 12 games" in process.stderr.read()
    assert process.returncode == 1
    [journal] = Path().rglob("*.jsonl")
    journal.write_text(journal.read_text() + '{"number": 6, "se')
    folder({"go": "", "asked": ""})

    resumed, _, said = tournament(*words, "--jobs", 1)
    assert "Resuming: 6 of 12" in said
    assert min(recorded("asked")) == "cluk-cluk-07"
    assert not journal.exists()
    whole, _, _ = tournament(*words, "--jobs", 2, "--seed", resumed["seed"])
    assert without_times(resumed) == without_times(whole)


@pytest.mark.slow
def test_a_folder_of_results_is_replaced_only_when_asked(folder):
    folder({"bot.py": FIRST_MOVE, "out/replays/mine.json": ""})
    words = ["piou-piou", "bot:play", "random", "random", "--out", "out", "--jobs", "1"]
    assert set(tournament(*words, "--games", 3)[1]) == {"bot:play", "random #2", "random #3"}
    folder({"bot.py": f"# better\n{FIRST_MOVE}"})
    refused = CliRunner().invoke(command, [*words, "--games", "3"])
    assert refused.exit_code == 2
    assert "differs in its bots' code; use a new folder, or add --restart" in refused.stderr
    tournament(*words, "--games", 1, "--restart")
    assert {file.name for file in Path("out/replays").iterdir()} == {
        "mine.json",
        "piou-piou-1.json",
    }


@pytest.mark.slow
def test_the_documented_bubblewrap_line_keeps_bots_apart(folder):
    wrapper = re.search(r"--wrap '(env -i bwrap.*?)'", MANUAL, re.DOTALL)[1]
    require_sandbox(tuple(wrapper.split()))
    nosy = (
        "import os, sys\n"
        "print('rival', os.path.exists('../grace/bot.js'), file=sys.stderr)\n"
        "print('writes', os.access('.', os.W_OK), file=sys.stderr)\n"
        "print('home', 'ROOST_HOME' in os.environ, file=sys.stderr)\n"
        "print('network', os.readlink('/proc/self/ns/net'), file=sys.stderr)\n"
    )
    folder({"class/nosy/bot.py": nosy + FIRST_MOVE})
    CliRunner().invoke(starter.command, ["javascript", "class/grace"])
    words = "piou-piou", "class", "--games", 2, "--jobs", 1
    assert "nosy | rival True\nnosy | writes True\nnosy | home True" in tournament(*words)[2]
    _, rows, said = tournament(*words, "--wrap", wrapper)
    assert "nosy | rival False\nnosy | writes False\nnosy | home False" in said
    assert re.search("network (.*)", said)[1] != str(Path("/proc/self/ns/net").readlink())
    assert [row["faults"] for row in rows.values()] == [0, 0], said


def test_submissions_are_found_as_people_hand_them_in(folder):
    files = {
        "ada/Bot.py": "ada",
        "bob/homework/player.py": "bob",
        "cy.js": "cy",
        "di/run": "di",
        "random.py": "class/random.py",
    }
    extras = "ada/helper.py", "di/bot.py", "__MACOSX/bot.py", ".git/run", "eve/a.py", "eve/b.py"
    folder({f"class/{name}": FIRST_MOVE for name in (*files, *extras)})
    warnings = []
    found = bots_in(Path("class"), "class", warnings.append)
    assert {str(bot.source.relative_to(Path.cwd() / "class")): n for n, bot in found} == files
    assert all(bot.folder == bot.source.parent for _, bot in found)
    assert [warning.split()[0] for warning in warnings] == ["class/eve"]
    assert [name for name, _ in bots_in(Path("class/ada"), "class/ada/", print)] == ["class/ada/"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("mode", [0o644, 0o755])
@pytest.mark.parametrize(
    "script",
    [
        'cat "$(dirname "$0")/word"\n',
        '\ufeff#!/bin/sh -e\ncat "$(dirname "$0")/word"\n',
        "#!/usr/bin/env bash\n[[ -f word ]] && cat word\n",
        f"#!{sys.executable}\nprint(open('word').read(), end='')\n",
    ],
)
def test_a_run_script_works_from_windows_and_without_its_x_bit(folder, script, mode, line_end):
    folder({"ada/word": "cluck"})
    Path("ada/run").write_text(script, encoding="utf-8", newline=line_end)
    Path("ada/run").chmod(mode)
    [(_, program)] = bots_in(Path("ada"), "ada", print)
    assert subprocess.check_output(program.command, cwd=program.folder) == b"cluck"


def test_a_file_or_a_folder_may_have_a_dot_in_its_name(folder):
    folder({"class/ada.lovelace.py": FIRST_MOVE, "class/grace.hopper/bot.py": FIRST_MOVE})
    _, rows, _ = tournament("cluk-cluk", "class", "--games", 2, "--jobs", 1)
    assert {name: row["faults"] for name, row in rows.items()} == {
        "ada.lovelace": 0,
        "grace.hopper": 0,
    }
    bots = "class/ada.lovelace.py:play", "class/grace.hopper/bot:play"
    done = roost("arena", "cluk-cluk", *bots, "--games", 2, "--jobs", 1, "--json")
    assert [bot["faults"] for bot in json.loads(done.stdout)["bots"]] == [0, 0]


@pytest.mark.parametrize(
    ("spec", "runs_in", "last_word"),
    [
        ("ada.bot:play", "ada", "bot.py:play"),
        ("{}/ada/bot.py:play", "ada", "bot.py:play"),
        ("ada/package/bot:play", "ada", "package/bot.py:play"),
        ("exec:sh ada/bot.py", "ada", "{}/ada/bot.py"),
        ("exec:sh -c cat", "", "cat"),
    ],
)
def test_a_named_bot_runs_in_its_own_folder(folder, spec, runs_in, last_word):
    folder(dict.fromkeys(("ada/bot.py", "ada/package/bot.py", "ada/package/__init__.py"), ""))
    name, bot = named_bot(spec.format(Path.cwd()))
    assert (name, bot.folder) == (spec.format(Path.cwd()), Path.cwd() / runs_in)
    assert bot.command[-1] == last_word.format(Path.cwd())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("random", "2 seats need at least 2 bots, not 1"),
        ("random random --players 9", "2 to 5 seats"),
        ("random serach", "'serach' is no house bot"),
        ("random absent:play", "there is no module 'absent'"),
        ("random exec:absent", "there is no program 'absent'"),
        ("absent/", "there is no file or folder 'absent/'"),
        (".", "holds no bot"),
        ("random random --move-seconds nan", "not a number"),
        ("random random --wrap false", "it cannot run `true`"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, message):
    result = CliRunner().invoke(command, ["piou-piou", *arguments.split()])
    assert result.exit_code == 2
    assert message in result.stderr
