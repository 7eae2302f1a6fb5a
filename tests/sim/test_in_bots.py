"""`roost.sim` in a bot's own process."""

import json
import re
from pathlib import Path

import pytest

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
