"""Events, and the salted hash chain that links them. docs/replay-format.md is the specification."""

import hashlib
import hmac
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from domain.log.timestamps import Timestamp

NO_HASH = "0" * 64

Fact = Mapping[str, Any]
"""Something that happened: a `type` and its fields. Sealing makes it an event."""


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
    """RFC 8785 bytes, for values with ASCII keys and no fractions, which is all that a log has."""
    return _encode(value).encode()


def link(seed: bytes, previous: str, seq: int, kind: str, at: Timestamp, data: object) -> str:
    """An event's hash. Without the salt, a hidden hand would fall to 256 guesses at it."""
    salt = hmac.digest(seed, b"roost/1/salt/%d" % seq, "sha256").hex()
    body = {"at": at, "data": data, "prev": previous, "salt": salt, "seq": seq, "type": kind}
    return hashlib.sha256(canonical(body)).hexdigest()


def seal(fact: Fact, seed: bytes, previous: str, seq: int, at: Timestamp) -> Event:
    data = dict(fact)
    kind = data.pop("type")
    digest = link(seed, previous, seq, kind, at, data)
    return {"seq": seq, "type": kind, "at": at, "data": data, "hash": digest}


def fact_of(event: Event) -> Any:
    return {**event["data"], "type": event["type"]}
