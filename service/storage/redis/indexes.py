"""Indexes: sorted sets of ids, one in each partition. A read merges them, newest first."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from service.storage.redis import keys
from service.storage.redis.connection import Database, RedisCommand


def move(some_id: str, before: set[str], after: set[str]) -> list[RedisCommand]:
    """Return the commands that move an id from the indexes `before` to the indexes `after`."""
    part = keys.partition(some_id)
    added: list[RedisCommand] = [("ZADD", keys.index(part, n), 0, some_id) for n in after - before]
    return added + [("ZREM", keys.index(part, name), some_id) for name in before - after]


def set_summary(some_id: str, summary: object) -> RedisCommand:
    """Return the command that stores what lists show of a game or a ladder."""
    return ("SET", keys.summary(some_id), orjson.dumps(summary))


def newest(db: Database, names: Iterable[str], most: int, before: str | None = None) -> list[str]:
    """Return the newest ids in these indexes, or the newest that are older than `before`."""
    start = f"({before}" if before else "+"
    commands = [
        ("ZREVRANGEBYLEX", keys.index(part, name), start, "-", "LIMIT", 0, most)
        for name in names
        for part in keys.PARTITIONS
    ]
    found = {some_id for reply in db.batch(commands) for some_id in reply}
    return [some_id.decode() for some_id in sorted(found, reverse=True)[:most]]


def count(db: Database, name: str) -> int:
    return sum(db.batch([("ZCARD", keys.index(part, name)) for part in keys.PARTITIONS]))


def has(db: Database, name: str, some_id: str) -> bool:
    return db.call("ZSCORE", keys.index(keys.partition(some_id), name), some_id) is not None


def summaries(db: Database, ids: Sequence[str]) -> list[Any]:
    found = db.batch([("GET", keys.summary(some_id)) for some_id in ids])
    return [orjson.loads(summary) for summary in found if summary]
