"""What a dispute is answered with: the audit, and the narration around the disputed event."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from domain.audit import Problem, audit
from domain.log.chain import Event
from domain.log.timestamps import Timestamp
from domain.table.narration import narrate
from domain.table.state import Wait, begin, evolve
from service.common.offload import in_background
from service.signing.statements import LateNote
from service.storage.game_log import GameLog

Verdict = Literal["upheld", "rejected"]

_CONTEXT_EVENTS = 6


class Findings(TypedDict):
    """The audit of the log's first so many `events`."""

    valid: bool
    problems: list[Problem]
    events: int


class Line(TypedDict):
    """An event in a sentence."""

    seq: int
    at: Timestamp
    text: str


class Story(TypedDict):
    """The wait that the disputed event belongs to, and its context.

    `arrived` is when that event was logged. For a timeout, that is when the clock moved; `late`
    says when the players' own moves arrived, if any did afterwards.
    """

    step: int
    awaited: list[int]
    began: Timestamp | None
    deadline: Timestamp | None
    arrived: Timestamp
    late: list[LateNote]
    lines: list[Line]


class DisputeSummary(TypedDict):
    """A dispute over the event `seq` of a game, and its ruling."""

    id: str
    game: str
    seat: int
    name: str
    seq: int
    reason: str
    filed_at: Timestamp
    status: Literal["open", Verdict]
    ruling: str | None
    closed_at: Timestamp | None


class Dispute(DisputeSummary):
    """Until the game ends, `report` and `story` show nothing that a spectator could not see."""

    report: Findings
    story: Story


def present(
    log: GameLog,
    through: int,
    filed: Sequence[Mapping[str, Any]],
    closed: Mapping[str, Mapping[str, Any]],
    late: Sequence[LateNote],
) -> list[Dispute]:
    """Return the disputes, each with a report on the log's events up to `through`."""

    def work() -> list[Dispute]:
        events = log.events(0, through)
        problems = audit(events, log.secrets.seed)  # they quote no hidden card
        report: Findings = {"valid": not problems, "problems": problems, "events": through}
        shown = (
            events if events[-1]["type"] == "finished" else log.redacted_events(None, 0, through)
        )
        lines: list[Line] = [
            {"seq": event["seq"], "at": event["at"], "text": text} for event, text in narrate(shown)
        ]
        waits = _waits(events)
        return [
            _dispute(log, filing, closed.get(filing["id"], {}), report, lines, waits, late)
            for filing in filed
        ]

    return in_background(through, work) if filed else []


def summary_of(filing: Mapping[str, Any], closing: Mapping[str, Any]) -> DisputeSummary:
    """`closing` is empty while the dispute is open."""
    return {
        "id": filing["id"],
        "game": filing["id"].partition("-")[0],
        "seat": filing["seat"],
        "name": filing["name"],
        "seq": filing["seq"],
        "reason": filing["reason"],
        "filed_at": filing["at"],
        "status": closing.get("status", "open"),
        "ruling": closing.get("ruling"),
        "closed_at": closing.get("at"),
    }


def _waits(events: Sequence[Event]) -> list[Wait]:
    """Return, for each event, the wait that it opens, answers or follows from."""
    table = begin(events[0])
    waits = [table.wait]
    open_wait = table.wait
    for event in events[1:]:
        table = evolve(table, event)
        if event["type"] in ("awaited", "extended"):
            open_wait = table.wait
        waits.append(open_wait)
        if table.wait.seats:
            open_wait = table.wait
    return waits


def _dispute(
    log: GameLog,
    filing: Mapping[str, Any],
    closing: Mapping[str, Any],
    report: Findings,
    lines: list[Line],
    waits: list[Wait],
    late: Sequence[LateNote],
) -> Dispute:
    seq = filing["seq"]
    wait = waits[seq - 1]
    return {
        **summary_of(filing, closing),
        "report": report,
        "story": {
            "step": wait.step,
            "awaited": list(wait.seats),
            "began": wait.began or None,
            "deadline": wait.deadline,
            "arrived": lines[seq - 1]["at"],
            "late": [note for note in late if note["step"] == wait.step],
            "lines": lines[max(seq - 1 - _CONTEXT_EVENTS, 0) : seq + _CONTEXT_EVENTS],
        },
    }
