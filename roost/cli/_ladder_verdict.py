"""Prints the verdict on a ladder."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import click

from domain.text import count_of, escape_controls
from roost.evidence.protocol.entries import fingerprint
from roost.evidence.verifier.files.report_text import sound_headline
from roost.evidence.verifier.files.sources import display_name
from roost.evidence.verifier.ladder.findings import CautionKind, Finding, Total
from roost.runner.standings_text import standings_lines

_MOST_SHOWN = 20
_MOST_WHO_GAINED = 3
_SIGNER_UNCHECKED = (
    "The signer is unchecked: the keys are the folder's own, and anyone can sign a made-up "
    "ladder. Pass --public-key with the service's saved /v1/keys."
)
_STATUSES = {"finished": "has finished", "stopped": "was stopped", "running": "has not finished"}
_TOTALS: dict[CautionKind, tuple[str, str, str]] = {
    "voided": ("game", "voided", "lost by"),
    "forfeit": ("game", "forfeited", "to"),
    "removal": ("removal", "of an entrant", ""),
    "terms": ("change", "of the terms", ""),
    "key": ("doubt", "about a name's key", ""),
    "game": ("game", "with a caution of its own", "won by"),
    "uncounted": ("game", "not counted yet", ""),
    "other": ("other caution", "", ""),
}
"""For each kind of caution: what is counted, what befell it, and how a row gained by it."""


def show_verdict(folder: str, report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(report))
        return
    headline, colour = "not sound", "red"
    if report["valid"]:
        headline = sound_headline(len(report["cautions"]))
        colour = "yellow" if report["cautions"] else "green"
    click.echo(f"{display_name(folder)}: {click.style(headline, fg=colour)}")
    for line in _sound_lines(report) if report["valid"] else _unsound_lines(report):
        click.echo(f"  {escape_controls(line)}".rstrip())


def _unsound_lines(report: dict[str, Any]) -> Iterator[str]:
    yield from _first_of(list(map(_sentence, report["problems"])), "")
    yield from _caution_lines(report)


def _sound_lines(report: dict[str, Any]) -> Iterator[str]:
    games = count_of(report["games_played"], "rated game")
    yield f"Ladder {report['id']} {_STATUSES[report['status']]}, with {games}."
    if report["run_by"]:
        yield f"Its host, {report['run_by']}, ran the bots. The keys below are the host's."
    yield from (f"{_total(total, report['verdict']['leader'])}." for total in report["totals"])
    yield from _caution_lines(report)
    yield "Proved:"
    yield from (f"  {claim}" for claim in report["proved"])
    yield "The server's word:"
    yield from (f"  {claim}" for claim in report["unproved"])
    if report["signer"] == "unchecked":
        yield _SIGNER_UNCHECKED
    if report["root"] or report["keys"]:
        yield "Compare these with the other entrants:"
    if report["root"]:
        yield f"  the root of {report['records']} records: {report['root']}"
    for name, keys in report["keys"].items():
        yield from (f"  {fingerprint(key)}  {name}" for key in keys[:_MOST_SHOWN])
    yield from ("The standings, computed again from the log:", "")
    yield from standings_lines(report["standings"], report["verdict"])


def _caution_lines(report: dict[str, Any]) -> Iterator[str]:
    return _first_of([f"{_sentence(caution)}." for caution in report["cautions"]], "Caution: ")


def _first_of(lines: Sequence[str], prefix: str) -> Iterator[str]:
    yield from (prefix + line for line in lines[:_MOST_SHOWN])
    if len(lines) > _MOST_SHOWN:
        yield f"{prefix}{len(lines) - _MOST_SHOWN:,} more, which --json lists."


def _total(total: Total, leader: str | None) -> str:
    """Word a total, as in `7 games voided, all lost by the leader, bob`."""
    noun, what, how = _TOTALS[total["kind"]]
    shares = []
    for row, count in list(total["gained"].items())[:_MOST_WHO_GAINED]:
        how_many = f"{count} " if count < total["count"] else "all " * (count > 1)
        shares.append(f"{how_many}{how} {'the leader, ' * (row == leader)}{row}")
    return f"{count_of(total['count'], noun)} {what}".rstrip() + (
        f", {'; '.join(shares)}" if shares else ""
    )


def _sentence(finding: Finding) -> str:
    return f"game {finding['game']}: {finding['detail']}" if finding["game"] else finding["detail"]
