"""Idempotency records for requests that append to no game, or that must first agree on an id."""

import hashlib

import orjson

from domain.errors import RuleViolation
from service.store import keys
from service.store.database import Database
from service.store.game_log import Stamp

_KEPT_SECONDS = 25 * 3600


def stamp_of(player_id: str, path: str, key: str, body: object) -> Stamp:
    """A key belongs to one player and one path. Bodies are compared as values, not as bytes."""
    request = hashlib.sha256(orjson.dumps((player_id, path, key))).digest()
    content = hashlib.sha256(orjson.dumps(body, option=orjson.OPT_SORT_KEYS)).digest()
    return Stamp(request[:12], content[:8])


def check_same_body(stamp: Stamp, first_body: bytes) -> None:
    if stamp.body != first_body:
        detail = "this Idempotency-Key was used with another body; use a new key for a new request"
        raise RuleViolation("key_reused", detail)


def recall(db: Database, stamp: Stamp | None) -> str | None:
    """What was claimed for this request, if it has been made before."""
    return _value(stamp, db.call("GET", keys.claim(stamp.request))) if stamp else None


def claim(db: Database, stamp: Stamp | None, value: str) -> str:
    """`value`, unless a repeat of the request has claimed another first."""
    if not stamp:
        return value
    record = stamp.body + value.encode()
    first = db.call("SET", keys.claim(stamp.request), record, "NX", "GET", "EX", _KEPT_SECONDS)
    return _value(stamp, first) or value


def _value(stamp: Stamp, record: bytes | None) -> str | None:
    if record is None:
        return None
    check_same_body(stamp, record[:8])
    return record[8:].decode()
