"""Idempotency records for requests that append to no log, or that must first agree on an id.

A request that appends to a game needs none: its fingerprint is stored in the game's log.
"""

from service.storage.fingerprint import BODY_BYTES, RequestFingerprint
from service.storage.redis import keys
from service.storage.redis.connection import Database

_KEPT_SECONDS = 25 * 3600


class IdempotencyRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def recall(self, request: RequestFingerprint | None) -> str | None:
        """Return the value that was remembered for this request, if it has been made before."""
        if not request:
            return None
        return _value(request, self._db.call("GET", keys.idempotency(request.key)))

    def remember(self, request: RequestFingerprint | None, value: str) -> str:
        """Store `value` and return it. If a repeat of the request came first, return its value."""
        if not request:
            return value
        key, record = keys.idempotency(request.key), request.body + value.encode()
        first = self._db.call("SET", key, record, "NX", "GET", "EX", _KEPT_SECONDS)
        return _value(request, first) or value


def _value(request: RequestFingerprint, record: bytes | None) -> str | None:
    if record is None:
        return None
    request.require_same_body(record[:BODY_BYTES])
    return record[BODY_BYTES:].decode()
