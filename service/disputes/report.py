"""What a dispute is answered with: the audit, and the narration around the disputed event."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from domain.log.chain import Event
from domain.log.timestamps import Timestamp
from domain.table.narration import narrate
from domain.table.state import Wait, begin, evolve
from roost.evidence.protocol.statements import LateNote
from roost.evidence.standings.aliases import NO_ALIASES, Aliases
from roost.evidence.verifier.log import Problem, audit
from service.common.offload import AUDIT_WORK, in_background
from service.storage.game_log import GameLog

DisputeOutcome = Literal["upheld", "rejected"]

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
    status: Literal["open", DisputeOutcome]
    ruling: str | None
    closed_at: Timestamp | None


class Dispute(DisputeSummary):
    """Until the game ends, `report` and `story` show nothing that a spectator could not see."""

    players: list[str | None]
    report: Findings
    story: Story


class Filing(NamedTuple):
    """The records of one dispute. `closed` is empty while it is open."""

    filed: Mapping[str, Any]
    closed: Mapping[str, Any]


class DisputedGame(NamedTuple):
    """Disputes over one game, to be reported on with its events up to seq `through`."""

    log: GameLog
    through: int
    filings: Sequence[Filing]
    late: Sequence[LateNote]


class DisputedGames(NamedTuple):
    """They are shown as one list of `Dispute`."""

    games: Sequence[DisputedGame]


class NewlyFiled(NamedTuple):
    """A game with only the dispute that was just filed. It is shown as that `Dispute`."""

    game: DisputedGame


def reports(game: DisputedGame, aliases: Aliases = NO_ALIASES) -> list[Dispute]:
    """Return a game's disputes, each with its report."""
    log, through, filings, late = game

    def examine() -> tuple[Findings, list[Line], list[Wait]]:
        events = log.events(0, through)
        problems = audit(events, log.secrets.seed)  # they quote no hidden card
        shown = (
            events if events[-1]["type"] == "finished" else log.redacted_events(None, 0, through)
        )
        lines: list[Line] = [
            {"seq": event["seq"], "at": event["at"], "text": text}
            for event, text in narrate(shown, aliases.name)
        ]
        return (
            {"valid": not problems, "problems": problems, "events": through},
            lines,
            _waits(events),
        )

    if not filings:
        return []
    found = in_background(through * AUDIT_WORK, examine, ("dispute", log, through, aliases))
    players = [seat.name and aliases.name(seat.name) for seat in log.table.seats]
    return [_dispute(summary_of(filing, aliases), players, *found, late) for filing in filings]


def summary_of(dispute: Filing, aliases: Aliases) -> DisputeSummary:
    filing, closing = dispute
    return {
        "id": filing["id"],
        "game": filing["id"].partition("-")[0],
        "seat": filing["seat"],
        "name": aliases.name(filing["name"]),
        "seq": filing["seq"],
        "reason": aliases.text(filing["reason"], filing["name"]),
        "filed_at": filing["at"],
        "status": closing.get("status", "open"),
        "ruling": aliases.text(closing["ruling"], filing["name"]) if closing else None,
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
    summary: DisputeSummary,
    players: list[str | None],
    report: Findings,
    lines: list[Line],
    waits: list[Wait],
    late: Sequence[LateNote],
) -> Dispute:
    seq = summary["seq"]
    wait = waits[seq - 1]
    return {
        **summary,
        "players": players,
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
