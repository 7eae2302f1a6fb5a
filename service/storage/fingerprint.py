"""How a repeated request is recognised."""

import hashlib
import os
from typing import NamedTuple

import orjson

from service.errors import RequestError

KEY_BYTES, BODY_BYTES = 12, 8


class RequestFingerprint(NamedTuple):
    """Digests of a request's Idempotency-Key and of its body."""

    key: bytes
    body: bytes

    @classmethod
    def of(cls, player_id: str, path: str, key: str, body: object) -> "RequestFingerprint":
        """A key belongs to one player and one path. Bodies are compared as values, not bytes."""
        key_digest = hashlib.sha256(orjson.dumps((player_id, path, key))).digest()
        body_digest = hashlib.sha256(orjson.dumps(body, option=orjson.OPT_SORT_KEYS)).digest()
        return cls(key_digest[:KEY_BYTES], body_digest[:BODY_BYTES])

    @classmethod
    def random(cls) -> "RequestFingerprint":
        """Make a fingerprint for a request that has no Idempotency-Key."""
        return cls(os.urandom(KEY_BYTES), bytes(BODY_BYTES))

    def require_same_body(self, first_body: bytes) -> None:
        """Refuse a key that was first used with another body."""
        if self.body != first_body:
            raise RequestError(
                "key_reused",
                "this Idempotency-Key was used with another body; use a new key for a new request",
            )
