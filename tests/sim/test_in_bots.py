"""`roost.sim` as an author meets it: in a bot process, and in the manual."""

import json
import re
import shutil
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.manual import examples
from tests.support.processes import roost

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert roost("starter", "search").returncode == 0
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_the_search_starter_plays_beside_an_authors_service_module(folder, game):
    (folder / "service.py").write_text("")
    done = roost("arena", game, "my_bot:play", "random", "--games", 2, "--seed", 1, "--json")
    mine = json.loads(done.stdout)["bots"][0]
    assert (mine["faults"], mine["win_rate"]) == (0, 1), done.stderr


def test_an_authors_domain_module_is_named(folder):
    (folder / "domain.py").write_text("")
    done = roost("arena", "piou-piou", "my_bot:play", "random", "--games", 2, "--jobs", 1)
    assert done.returncode
    assert re.search(r"roost.sim cannot load: \S+domain.py hides Roost's own package", done.stderr)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("games").mkdir()
    shutil.copy(ROOT / "tests/golden/piou-piou-turn-limit.json", "games/piou-piou-1.json")
    names = {}
    for code in [examples("write-a-bot.md")[1], *examples("sim.md")]:
        exec(code, names)
    position = names["sim"].new_game("piou-piou", seed=1, max_turns=5).position(0)
    assert names["play"](position) in position.snapshot["legal"]
    assert "'winners': [0]" in capsys.readouterr().out


@pytest.mark.slow
def test_the_search_starter_plays_on_a_ladder(folder, serve, monkeypatch):
    for variable in ("HOME", "XDG_CONFIG_HOME", "ROOST_HOME"):
        monkeypatch.setenv(variable, str(folder))
    ladder = "--game", "cluk-cluk", "--games", 2, "--against", "random"
    done = roost("bot", "my_bot:play", "--url", serve.url, "--name", uuid4().hex[:12], *ladder)
    assert done.returncode == 0, done.stderr
    assert "finished, 2 games rated" in done.stdout
    assert "played instead" not in done.stdout + done.stderr
