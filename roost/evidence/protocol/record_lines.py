"""What a client notes in its record about the views that it got, and the time that they took.

The client and the verifier both use these. docs/spec/evidence.md specifies them.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.statements import Seen

_CLOCK_STEP_MS = 3000
"""A server takes a longer jump of its clock for an outage, and gives that time back."""
_CLOCK_DRIFT = 0.01


class Shown(TypedDict):
    """A snapshot that asked a player to move. `view` and `legal` are digests."""

    game: str
    seat: int | None
    seen: Seen
    step: int
    view: str
    legal: str


class Timed(TypedDict):
    """By the client's own clock, at most `ms` passed between two events."""

    game: str
    seat: int
    since: Seen
    until: Seen
    ms: int


def head_of(event: Mapping[str, Any]) -> Seen:
    """Return the seq and the hash of an event, a receipt or a snapshot."""
    return {"seq": event["seq"], "hash": event["hash"]}


def shown_in(snapshot: Mapping[str, Any]) -> Shown:
    return {
        "game": snapshot["id"],
        "seat": snapshot.get("you"),
        "seen": head_of(snapshot),
        "step": snapshot["step"],
        "view": _digest(snapshot.get("view")),
        "legal": _digest(snapshot.get("legal")),
    }


def is_too_fast(claimed_ms: float, own_ms: float) -> bool:
    """Say whether a server claims more time than the client's clock can explain."""
    return claimed_ms > own_ms * (1 + _CLOCK_DRIFT) + _CLOCK_STEP_MS


def early_timeouts(
    timed: Timed, events: Iterable[Mapping[str, Any]], move_seconds: int
) -> list[int]:
    """Return the seqs of a seat's timeouts in a span, if they need more time than it lasted."""
    seqs = [
        event["seq"]
        for event in events
        if timed["since"]["seq"] < event["seq"] <= timed["until"]["seq"]
        and event["type"] == "moved"
        and (event["data"]["seat"], event["data"]["by"]) == (timed["seat"], "timeout")
    ]
    return seqs if is_too_fast(len(seqs) * move_seconds * 1000, timed["ms"]) else []


def _digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()[:32]
