"""The checks that need no seed: each event's shape, its number and its time."""

import re
from collections.abc import Sequence
from typing import Any

from domain.games.interface import Game
from domain.log.chain import Event, fact_of
from domain.log.events import TABLE_FACTS, Created, TableOptions
from domain.log.schema import by_type, fields_of, validation_error
from domain.log.timestamps import is_timestamp
from domain.table.versions import check_not_too_new, rules_of
from roost.evidence.verifier.log.problem import Problem

_DIGEST = re.compile("[0-9a-f]{64}")
_A_TIMESTAMP = "a time such as 2026-12-25T09:59:00.000Z"


def is_digest(value: object) -> bool:
    """Say whether a value is 32 bytes in lower-case hex."""
    return isinstance(value, str) and _DIGEST.fullmatch(value) is not None


def check_versions(events: Sequence[Any]) -> None:
    """Raise `TooNew` if an untrusted log needs a newer Roost.

    Call it before any other check: a newer log may differ in ways that look like damage.
    """
    match events:
        case [{"type": "created", "data": dict(created)}, *_]:
            check_not_too_new(created)


def readable_part(events: Sequence[Any]) -> tuple[list[Event], list[Problem]]:
    """Return the events before the first malformed one, and what is wrong with that one."""
    log: list[Event] = []
    for seq, event in enumerate(events, 1):
        if reason := event_error(event, log[0] if log else None):
            return log, [{"seq": seq, "detail": f"the event is malformed: {reason}"}]
        log.append(event)
    return log, []


def event_error(event: Any, first: Event | None) -> str | None:
    """Say why an event is malformed, or return None. `first` is None for a log's first event."""
    if reason := _envelope_error(event):
        return reason
    if first is None:
        return _first_event_error(event)
    return _data_error(event, TABLE_FACTS[first["data"]["format"]], rules_of(first["data"]))


def sequence_problems(log: Sequence[Event]) -> list[Problem]:
    """Report the first event whose number or time is out of order."""
    before = ""
    for seq, event in enumerate(log, 1):
        if event["seq"] != seq:
            cause = "events were dropped, repeated, swapped or renumbered"
            return [{"seq": seq, "detail": f"expected event {seq}, found {event['seq']}: {cause}"}]
        if event["at"] < before:
            detail = f"time goes back: expected {before} or later, found {event['at']}"
            return [{"seq": seq, "detail": detail}]
        before = event["at"]
    return []


def _envelope_error(event: Any) -> str | None:
    if reason := validation_error(event, Event, "event"):
        return reason
    if not is_timestamp(event["at"]):
        return f"event.at must be {_A_TIMESTAMP}"
    if not is_digest(event["hash"]):
        return "event.hash must be 64 lower-case hex digits"
    return "data has no field 'type'" if "type" in event["data"] else None


def _first_event_error(event: Event) -> str | None:
    data = event["data"]
    if event["type"] != "created":
        return f"a log begins with a created event, not {event['type']!r}"
    if reason := validation_error(fact_of(event), Created, "data"):
        return reason
    for name in ("format", "rules"):
        if data[name] < 1:
            return f"data.{name} must be a version number, from 1"
    shared = {k: v for k, v in data["options"].items() if k in fields_of(TableOptions)}
    own = {k: v for k, v in data["options"].items() if k not in shared}
    return validation_error(shared, TableOptions, "data.options") or validation_error(
        own, rules_of(data).shapes.options, "data.options"
    )


def _data_error(event: Event, table_facts: Any, game: Game[Any]) -> str | None:
    kind, data = event["type"], event["data"]
    shape = by_type(table_facts).get(kind) or by_type(game.shapes.fact).get(kind)
    if shape is None:
        return f"{game.title} has no event called {kind!r}"
    if reason := validation_error(fact_of(event), shape, "data"):
        return reason
    match kind:
        case "created":
            return "only the first event of a log is a created event"
        case "moved":
            return _move_error(data["move"], game)
        case "extended" if not all(map(is_timestamp, data.values())):
            return f"each field of an extended event must be {_A_TIMESTAMP}"
        case "finished" if not is_digest(data["seed"]):
            return "data.seed must be 64 lower-case hex digits"
    return None


def _move_error(move: dict[str, Any], game: Game[Any]) -> str | None:
    shapes, kind = by_type(game.shapes.move), move.get("type")
    if not isinstance(kind, str) or kind not in shapes:
        return f"data.move.type must be one of {', '.join(shapes)}"
    return validation_error(move, shapes[kind], "data.move")
