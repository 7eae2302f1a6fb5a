"""Prints the verdict on a ladder."""

import json
from collections.abc import Iterator
from typing import Any

import click

from domain.text import count_of, escape_controls
from roost.evidence.verifier.files.sources import display_name
from roost.evidence.verifier.ladder.findings import Finding
from roost.runner.standings_text import standings_lines

_MOST_CAUTIONS_SHOWN = 20
_SIGNER_UNCHECKED = (
    "The signer is unchecked: the keys are the folder's own, and anyone can sign a made-up "
    "ladder. Pass --public-key with the service's saved /v1/keys."
)


def show_verdict(folder: str, report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(report))
    else:
        headline, colour = ("sound", "green") if report["valid"] else ("not sound", "red")
        click.echo(f"{display_name(folder)}: {click.style(headline, fg=colour)}")
        for line in _lines(report):
            click.echo(f"  {escape_controls(line)}".rstrip())


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield from map(_sentence, report["problems"])
    cautions = report["cautions"]
    yield from (f"Caution: {_sentence(caution)}." for caution in cautions[:_MOST_CAUTIONS_SHOWN])
    if len(cautions) > _MOST_CAUTIONS_SHOWN:
        yield f"Caution: {len(cautions) - _MOST_CAUTIONS_SHOWN:,} more, which --json lists."
    if not report["valid"]:
        return
    sizes = f"{count_of(report['records'], 'record')} and {count_of(report['games'], 'replay')}"
    yield f"Ladder {report['id']}, {sizes}. Each game is paired once, is sound,"
    yield "has the ladder's options and entrants, and is recorded as its own log says."
    if fitting := report["checkpoints"]:
        yield f"The log extends {count_of(fitting, 'saved checkpoint')}."
    if report["signer"] == "unchecked":
        yield _SIGNER_UNCHECKED
    yield from ("The standings, computed again from the log:", "")
    yield from standings_lines(report["standings"], report["verdict"])


def _sentence(finding: Finding) -> str:
    return f"game {finding['game']}: {finding['detail']}" if finding["game"] else finding["detail"]
