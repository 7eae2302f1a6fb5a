import dataclasses
from pathlib import Path

from roost.cli import rebuild, serve, worker
from service.settings import Limits

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "settings.md").read_text() + (DOCS / "limits.md").read_text()


def test_the_manual_names_every_flag():
    commands = serve.command, worker.command, rebuild.command
    flags = {flag for command in commands for param in command.params for flag in param.opts}

    assert [flag for flag in flags if f"{flag}`" not in MANUAL] == []


def test_the_manual_gives_each_limit_its_default():
    for limit in dataclasses.fields(Limits):
        assert f"| `--limit-{limit.name.replace('_', '-')}` | {limit.default:,} |" in MANUAL
