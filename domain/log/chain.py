"""Events, and the salted hash chain that links them.

docs/spec/replay-format.md is the specification.
"""

import hmac
from collections.abc import Mapping
from typing import Any, TypedDict

from domain.log.timestamps import Timestamp
from roost.evidence.protocol.hashes import NO_HASH, salted_hash

Fact = Mapping[str, Any]
"""Something that happened: a `type` and its fields. `to_event` makes it an event."""


class Event(TypedDict):
    seq: int
    type: str
    at: Timestamp
    data: dict[str, Any]
    hash: str


def salt_of(seed: bytes, seq: int) -> str:
    """Compute the salt of one event. It tells nothing of the seed or of any other salt."""
    return hmac.digest(seed, b"roost/1/salt/%d" % seq, "sha256").hex()


def event_hash(seed: bytes, previous: str, seq: int, kind: str, at: Timestamp, data: object) -> str:
    """Compute an event's hash, with the salt that the seed gives it.

    Hashes are public during a game. Without the secret salt, a viewer could find a hidden hand by
    hashing each possible one.
    """
    return salted_hash(salt_of(seed, seq), previous, seq, kind, at, data)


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
