"""Compare the answers that a player saved with the log."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from domain.log.chain import Event
from domain.table.state import Table
from domain.table.views import redact_event, snapshot
from roost.evidence.protocol.canonical import canonical
from roost.evidence.verifier.game.history import tables_at
from roost.evidence.verifier.log import Problem
from roost.evidence.verifier.log.differences import first_difference, quoted

UNSIGNED = "An answer is not signed, so this convinces only its holder"


def answer_problems(
    answers: Sequence[Mapping[str, Any]], events: Sequence[Event]
) -> list[Problem | None]:
    """Return, for each answer, where it first contradicts a sound log; or None if it fits."""
    tables = tables_at({answer["seq"] for answer in answers}, events)
    return [next(_contradictions(answer, events, tables), None) for answer in answers]


def _contradictions(
    answer: Mapping[str, Any], events: Sequence[Event], tables: Mapping[int, Table]
) -> Iterator[Problem]:
    seq, viewer, first = answer["seq"], answer.get("you"), tables[1]
    if viewer is not None and viewer >= len(first.seats):
        yield _problem(1, f"it is for seat {viewer}, and the log has no such seat")
    for seen in answer.get("events", []):
        if seen["seq"] <= len(events):
            logged = events[seen["seq"] - 1]
            shown = redact_event(first.game, logged, viewer)
            if _difference(seen, logged) and (reason := _difference(seen, shown)):
                yield _problem(seen["seq"], reason)
    if seq > len(events):
        yield _problem(len(events) + 1, f"it is from event {seq}, and the log has {len(events)}")
    table = tables[seq]
    expected = {**snapshot(table, viewer, table.at), "now": answer.get("now")}
    if reason := _difference(answer, expected):
        yield _problem(seq, reason)


def _difference(saved: Any, logged: Mapping[str, Any]) -> str | None:
    # The hash comes last: any other field says more.
    for name in sorted(logged, key=lambda name: name == "hash"):
        if name in saved:
            ours, theirs = _shared_fields(logged[name], saved[name], name != "data")
            if canonical(ours) != canonical(theirs):
                if name == "hash":
                    return "it has another hash for this event"
                path, ours, theirs = first_difference(ours, theirs, name)
                return f"it says that {path} is {quoted(theirs)}, and the log says {quoted(ours)}"
    return None


def _shared_fields(ours: Any, theirs: Any, may_differ: bool) -> tuple[Any, Any]:
    """Drop the fields that only one side has: another release's snapshots have more or fewer."""
    if may_differ and isinstance(ours, dict) and isinstance(theirs, dict):
        names = [name for name in ours if name in theirs]
        return {name: ours[name] for name in names}, {name: theirs[name] for name in names}
    return ours, theirs


def _problem(seq: int, reason: str) -> Problem:
    return {"seq": seq, "detail": f"a saved answer contradicts the log: {reason}. {UNSIGNED}"}
