"""`roost verify` and `roost replay` call a newer Roost's log too new, and never damaged."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from roost.cli import main

GOLDEN = Path(__file__).parents[1] / "golden" / "piou-piou-forfeit.json"


def roost(*words):
    return CliRunner().invoke(main, list(map(str, words)))


@pytest.fixture(params=[{"rules": 99}, {"game": "chess"}, {"format": 99}], ids=str)
def too_new(request, tmp_path):
    replay = json.loads(GOLDEN.read_bytes())
    replay["events"][0]["data"].update(request.param)
    (tmp_path / "game.json").write_text(json.dumps(replay))
    return tmp_path / "game.json"


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_command_says_that_the_log_is_too_new(too_new, command):
    result = roost(command, too_new)
    assert result.exit_code == 2
    assert f"{too_new}: the game is too new for this Roost" in result.output
    assert "not sound" not in result.output


def test_verify_counts_it_apart_and_marks_it_in_json(too_new):
    totals = "2 files: 1 sound, 0 not sound, 0 not a replay, 1 too new."
    assert totals in roost("verify", too_new, GOLDEN).output
    assert json.loads(roost("verify", too_new, "--json").output)["too_new"] is True
