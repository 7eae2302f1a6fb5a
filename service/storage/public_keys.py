"""The public key of every node that has ever signed for this store."""

from typing import Literal, TypedDict

from domain.log.timestamps import Timestamp
from service.storage.redis import keys
from service.storage.redis.connection import Database


class PublicKey(TypedDict):
    """A key, in hex, that has signed receipts or replays since the time given."""

    key: str
    algorithm: Literal["Ed25519"]
    since: Timestamp


class PublicKeyRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, key: str, now: Timestamp) -> None:
        """Add a key, unless it is known. The check first spares a write."""
        if not self._db.call("HEXISTS", keys.PUBLIC_KEYS, key):
            self._db.call("HSETNX", keys.PUBLIC_KEYS, key, now)

    def all(self) -> list[PublicKey]:
        """Return the keys, oldest first."""
        fields = [field.decode() for field in self._db.call("HGETALL", keys.PUBLIC_KEYS)]
        by_age = sorted(zip(fields[1::2], fields[::2], strict=True))
        return [{"key": key, "algorithm": "Ed25519", "since": since} for since, key in by_age]
