"""Streams of plain JSON records, which hold the logs of ladders and of disputes."""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import orjson
from redis.exceptions import ResponseError

from domain.log.timestamps import Timestamp
from service.errors import CorruptLog
from service.storage.redis import streams
from service.storage.redis.connection import Database, RedisCommand
from service.storage.version import Version


def read(
    db: Database, stream: str, first: int = 1, most: int | None = None
) -> list[tuple[Version, Any]]:
    """Return the records from seq `first` on, each with the version of the log that it made."""
    entries = islice(streams.read(db, stream, first, most or streams.PAGE), most)
    return [(Version(seq, fields[1]), _record_in(fields)) for seq, fields in entries]


def _record_in(fields: Sequence[bytes]) -> Any:
    record = orjson.loads(fields[3])
    return record | orjson.loads(fields[5]) if len(fields) > 4 else record


def append(
    db: Database,
    stream: str,
    expected: Version,
    records: Sequence[Mapping[str, Any]],
    now: Timestamp,
    derived: Sequence[RedisCommand],
    apart: Container[str] = (),
) -> bool:
    """Append records and run `derived`. Return False if the log is no longer at `expected`.

    A record's fields that are named in `apart` are stored as the entry's `evidence`.
    """
    commands: list[RedisCommand] = []
    digest = expected.hash
    for seq, record in enumerate(records, expected.seq + 1):
        evidence = {name: value for name, value in record.items() if name in apart}
        own = {name: value for name, value in record.items() if name not in apart}
        packed = orjson.dumps({**own, "at": now})
        digest = hashlib.sha256(digest + packed).digest()[:16]
        more = ("evidence", orjson.dumps(evidence)) if evidence else ()
        commands.append(("XADD", stream, f"{seq}-0", "hash", digest, "event", packed, *more))
    return streams.write(db, stream, expected.hash, [*commands, *derived])


@contextmanager
def reporting_damage(subject: str) -> Iterator[None]:
    """Turn the errors of reading and folding a damaged journal into `CorruptLog`."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AssertionError, ResponseError):
        raise CorruptLog(f"the stored log of {subject} is damaged") from None
