import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from roost.cli.starter import command
from tests.support.processes import roost

pytestmark = pytest.mark.usefixtures("folder")


def test_the_starters_play_by_the_names_that_the_command_suggests():
    hints = [CliRunner().invoke(command, [name]).stdout for name in ("python", "javascript")]
    bots = [shlex.split(hint)[-2] for hint in hints]
    assert bots == ["my_bot:play", "exec:node my_bot.js"]
    flags = "--games", 3, "--jobs", 1, "--json"
    done = roost("arena", "cluk-cluk", *bots, "exec:python3 my_bot.py", *flags)
    assert [bot["faults"] for bot in json.loads(done.stdout)["bots"]] == [0, 0, 0], done.stderr


def test_no_file_is_overwritten(folder):
    folder({"my_bot.py": "mine"})
    result = CliRunner().invoke(command, ["python"])
    assert (result.exit_code, Path("my_bot.py").read_text()) == (1, "mine")
    assert "cannot write my_bot.py: File exists" in result.stderr


def test_the_example_is_the_python_starters_function():
    example = (Path(__file__).parents[2] / "examples" / "starter.py").read_text()
    assert (
        example[example.index("def play") :] in CliRunner().invoke(command, ["python", "-"]).stdout
    )
