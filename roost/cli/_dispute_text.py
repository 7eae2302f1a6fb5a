"""A dispute as text, for the operator and for a ladder's host."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from roost.bots.text import escape_controls


def print_disputes(
    found: Sequence[Mapping[str, Any]], *, in_full: bool, with_closed: bool, as_json: bool
) -> None:
    """Print a line for each dispute, or the first one `in_full`."""
    if as_json:
        click.echo(json.dumps({"disputes": found}, indent=2))
        return
    lines = _describe(found[0]) if in_full else list(map(_headline, found))
    for line in lines or [f"There are no {'' if with_closed else 'open '}disputes."]:
        click.echo(escape_controls(line))


def _headline(dispute: Mapping[str, Any]) -> str:
    audit = "audit passes" if dispute["report"]["valid"] else "AUDIT FAILS"
    claim = f"{dispute['name']} on event {dispute['seq']}: {dispute['reason']}"
    return f"{dispute['id']}  {dispute['status']:8}  {dispute['filed_at']}  {audit}  {claim}"


def _describe(dispute: Mapping[str, Any]) -> list[str]:
    story = dispute["story"]
    lines = [_headline(dispute)]
    lines += [f"Event {found['seq']}: {found['detail']}" for found in dispute["report"]["problems"]]
    if dispute["ruling"]:
        lines.append(f"It was {dispute['status']} at {dispute['closed_at']}: {dispute['ruling']}")
    deadline = story["deadline"] or "not set"
    lines.append(f"The event was logged at {story['arrived']}; the deadline was {deadline}.")
    lines += [
        f"Seat {note['seat']}'s own move arrived at {note['arrived']}, after the clock had moved."
        for note in story["late"]
    ]
    for line in story["lines"]:
        mark = ">" if line["seq"] == dispute["seq"] else " "
        lines.append(f"{mark} {line['seq']:4}  {line['at']}  {line['text']}")
    return lines
