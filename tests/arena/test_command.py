import json
import subprocess
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from domain.games.registry import GAMES
from roost.cli.arena import command
from roost.evidence.verifier.game import read_replay, verify

ROOST = Path(sysconfig.get_path("scripts"), "roost")


@pytest.fixture
def arena(tmp_path):
    """Runs the installed command in an author's folder, which holds the given modules."""

    def run(arguments, **modules):
        for name, source in modules.items():
            (tmp_path / f"{name}.py").write_text(source)
        line = [ROOST, "arena", *arguments.split(), "--no-luck"]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


def test_json_lists_the_bots_in_argument_order(arena):
    result = json.loads(arena("piou-piou random heuristic --games 21 --seed 1 --json").stdout)
    weak, strong = result["bots"]
    assert (result["games"], weak["name"], strong["name"]) == (21, "random", "heuristic")
    assert strong["interval"][0] < 0.9 < strong["win_rate"] == 1 - weak["win_rate"]
    assert result["comparisons"][0]["significant"]


def test_the_report_says_when_a_difference_is_not_significant(arena):
    report = arena("cluk-cluk random random --games 10 --seed 1").stdout
    assert "seed 1" in report
    assert "between random #1 and random #2 is not significant" in report


def test_a_seed_gives_the_same_games_on_any_number_of_cores(arena, tmp_path):
    careless = (
        "import random\n"
        "def play(position):\n"
        "    legal = {str(move): move for move in position.snapshot['legal']}\n"
        "    return legal[random.choice(list(set(legal)))]\n"
    )
    match = "cluk-cluk my:play heuristic random --games 9"
    one = arena(f"{match} --seed 5 --jobs 1 --replays one", my=careless)
    two = arena(f"{match} --seed 5 --jobs 2 --replays two")
    arena(f"{match} --seed 6 --jobs 1 --replays other")
    logs = {
        name: [
            json.loads(path.read_text())["events"] for path in sorted(tmp_path.glob(f"{name}/*"))
        ]
        for name in ("one", "two", "other")
    }
    assert one.stdout == two.stdout
    assert logs["one"] == logs["two"] != logs["other"]


def test_saved_replays_pass_the_audit(arena, tmp_path):
    bot = "a_module_with_a_name_longer_than_a_players"
    source = "def play(position): return position.snapshot['legal'][0]"
    arena(f"piou-piou {bot}:play {bot}:play heuristic --games 3 --replays a/b", **{bot: source})
    reports = [
        verify(read_replay(path.read_bytes(), 2**24)) for path in tmp_path.glob("a/b/*.json")
    ]
    assert [report["problems"] for report in reports] == [[], [], []]


def test_a_bot_may_print_and_may_have_a_domain_of_its_own(arena):
    bot = (
        "import domain\n"
        "print('loading')\n"
        "def play(position):\n"
        "    from service import LAST\n"
        "    print('thinking')\n"
        "    return domain.pick(position.snapshot['legal'], LAST)\n"
    )
    modules = {"my": bot, "domain": "def pick(moves, n): return moves[n]", "service": "LAST = -1"}
    done = arena("cluk-cluk my:play random --games 2 --json --replays saved", **modules)
    assert json.loads(done.stdout)["bots"][0]["faults"] == 0
    assert "thinking" in done.stderr


def test_a_fault_is_shown_with_its_position_and_costs_one_move(arena):
    bot = (
        "def play(position):\n"
        "    assert position.snapshot['turn'] > 2, 'too early'\n"
        "    return position.snapshot['legal'][0]\n"
    )
    done = arena("piou-piou my:play heuristic --games 6 --seed 1 --json", my=bot)
    assert done.returncode == 0
    assert json.loads(done.stdout)["bots"][0]["faults"] == 6
    assert done.stderr.count("AssertionError: too early") == 3
    assert all(part in done.stderr for part in ("my.py", '"hand": [', "legal: ", "played instead"))


@pytest.mark.parametrize(
    ("bot", "source", "status", "message"),
    [
        ("absent:play", "", 2, "there is no module 'absent'"),
        ("my:plya", "def play(position): ...", 2, "my.py has no function 'plya'"),
        ("my:play", "def play(:", 2, "SyntaxError"),
        ("my:play", "import absent", 2, "No module named 'absent'"),
        ("my:", "", 2, "is not module:name"),
        ("./my.py:play", "import os\nos._exit(1)", 2, "ended its process"),
        ("../absent.py:play", "", 2, "there is no file '../absent.py'"),
        ("exec:absent", "", 2, "there is no program 'absent'"),
        ("exec:./my.py", "", 2, "name its interpreter first"),
        ("exec:", "", 2, "the command is empty"),
    ],
)
def test_a_bot_that_cannot_play_is_explained(arena, bot, source, status, message):
    done = arena(f"piou-piou {bot} random --games 2 --jobs 1", my=source)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert "roost/" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chess random random", "piou-piou"),
        ("piou-piou random", "needs 2 to 5 bots"),
        ("piou-piou random serach", "'serach' is no house bot"),
        ("piou-piou random random --games 0", "--games"),
        ("piou-piou random random --adjusted", "--adjusted goes with --sprt"),
        ("piou-piou random random --sprt --adjusted --no-luck", "--no-luck skips that"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, message):
    result = CliRunner().invoke(command, arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_house_bot_that_the_game_lacks_is_refused(monkeypatch):
    monkeypatch.setitem(GAMES, "piou-piou", replace(GAMES["piou-piou"], search=None))
    result = CliRunner().invoke(command, ["piou-piou", "random", "search"])
    assert result.exit_code == 2
    assert "'search' does not play Piou Piou; use random or heuristic" in result.stderr
