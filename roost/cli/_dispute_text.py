"""A dispute as text, for the operator and for a ladder's host."""

from collections.abc import Mapping
from typing import Any


def headline(dispute: Mapping[str, Any]) -> str:
    audit = "audit passes" if dispute["report"]["valid"] else "AUDIT FAILS"
    claim = f"{dispute['name']} on event {dispute['seq']}: {dispute['reason']}"
    return f"{dispute['id']}  {dispute['status']:8}  {dispute['filed_at']}  {audit}  {claim}"


def describe(dispute: Mapping[str, Any]) -> list[str]:
    story = dispute["story"]
    lines = [headline(dispute)]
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
