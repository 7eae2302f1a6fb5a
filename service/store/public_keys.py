"""The public key of every node that has ever signed for this store."""

from typing import Literal, TypedDict

from domain.log.timestamps import Timestamp
from service.store import keys
from service.store.database import Database


class PublicKey(TypedDict):
    """A key, in hex, that has signed receipts or replays since the time given."""

    key: str
    algorithm: Literal["Ed25519"]
    since: Timestamp


def publish(db: Database, key: str, now: Timestamp) -> None:
    if not db.call("HEXISTS", keys.PUBLIC_KEYS, key):
        db.call("HSETNX", keys.PUBLIC_KEYS, key, now)


def published(db: Database) -> list[PublicKey]:
    fields = [field.decode() for field in db.call("HGETALL", keys.PUBLIC_KEYS)]
    by_age = sorted(zip(fields[1::2], fields[::2], strict=True))
    return [{"key": key, "algorithm": "Ed25519", "since": since} for since, key in by_age]
