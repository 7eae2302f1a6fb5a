"""Check the service's notes of moves that it refused as late: rule 8 of docs/spec/evidence.md."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from domain.log.chain import Event
from domain.log.timestamps import is_timestamp
from roost.evidence.protocol.statements import LateNote
from roost.evidence.verifier.game.remarks import Remark, remark, seconds_between
from roost.evidence.verifier.log import Problem


class NoteFindings(NamedTuple):
    problems: list[Problem]
    remarks: list[Remark]
    cautions: list[str]


def judge_notes(notes: Iterable[LateNote], events: Sequence[Event]) -> NoteFindings:
    """Hold notes that the service signed against a sound log."""
    found = NoteFindings([], [], [])
    timeouts = timeouts_in(events)
    for note in {note["signature"]: note for note in notes}.values():
        seat, step, arrived = note["seat"], note["step"], note["arrived"]
        is_for_this_game = note["game"] == events[0]["data"]["id"]
        if not is_for_this_game or (seat, step) not in timeouts or not is_timestamp(arrived):
            detail = f"a late note, for seat {seat} in step {step}, fits no timeout in the log"
            found.problems.append({"seq": None, "detail": detail})
            continue
        seq, deadline = timeouts[seat, step]
        if arrived < deadline:
            when = f"{seconds_between(arrived, deadline)} before"
            found.cautions.append(
                f"the server admits that it refused a move of seat {seat} that arrived {when} "
                f"the deadline; the clock moved instead (seq {seq})"
            )
        else:
            when = f"{seconds_between(deadline, arrived)} after"
        detail = f"the server notes that seat {seat}'s own move arrived {when} the deadline"
        found.remarks.append(remark(seq, "refused_move", detail))
    return found


def timeouts_in(events: Sequence[Event]) -> dict[tuple[int, int], tuple[int, str]]:
    """Return the seq and the deadline of each timeout, by seat and step."""
    timeouts, step, deadline = {}, 0, ""
    for event in events:
        data = event["data"]
        if event["type"] in ("awaited", "extended"):
            step, deadline = data.get("step", step), data["deadline"]
        elif event["type"] == "moved" and data["by"] == "timeout":
            timeouts[data["seat"], step] = event["seq"], deadline
    return timeouts
