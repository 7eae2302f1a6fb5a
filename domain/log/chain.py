"""Events, and the salted hash chain that links them. docs/replay-format.md is the specification."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from domain.log.timestamps import Timestamp

NO_HASH = "0" * 64

Fact = Mapping[str, Any]
"""Something that happened: a `type` and its fields. `to_event` makes it an event."""


class Event(TypedDict):
    seq: int
    type: str
    at: Timestamp
    data: dict[str, Any]
    hash: str


_encode = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), check_circular=False
).encode


def canonical(value: object) -> bytes:
    """Encode a value as canonical JSON (RFC 8785).

    This is correct only for ASCII keys and whole numbers, which is all that a log has.
    """
    return _encode(value).encode()


def salt_of(seed: bytes, seq: int) -> str:
    """Compute the salt of one event. It tells nothing of the seed or of any other salt."""
    return hmac.digest(seed, b"roost/1/salt/%d" % seq, "sha256").hex()


def event_hash(seed: bytes, previous: str, seq: int, kind: str, at: Timestamp, data: object) -> str:
    """Compute an event's hash, which covers the hash of the event before it.

    Hashes are public during a game. Without the secret salt, a viewer could find a hidden hand by
    hashing each possible one.
    """
    salt = salt_of(seed, seq)
    body = {"at": at, "data": data, "prev": previous, "salt": salt, "seq": seq, "type": kind}
    return hashlib.sha256(canonical(body)).hexdigest()


def unhashed_event(fact: Fact, seq: int, at: Timestamp) -> Event:
    """Turn a fact into an event that is in no chain. Its hash is all zeros."""
    data = {**fact}
    return {"seq": seq, "type": data.pop("type"), "at": at, "data": data, "hash": NO_HASH}


def to_event(fact: Fact, seed: bytes, previous: str, seq: int, at: Timestamp) -> Event:
    """Turn a fact into the log's next event, with its number, time and hash."""
    event = unhashed_event(fact, seq, at)
    event["hash"] = event_hash(seed, previous, seq, event["type"], at, event["data"])
    return event


def fact_of(event: Event) -> Any:
    """Return an event's type and data as one dictionary."""
    return {**event["data"], "type": event["type"]}
