"""The logs of ladders and of disputes: plain JSON records, appended under the same guard."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import orjson

from domain.log.timestamps import Timestamp
from service.store import streams
from service.store.database import Command, Database


class Head(NamedTuple):
    seq: int = 0
    hash: bytes = b""


def read(
    db: Database, stream: str, first: int = 1, most: int | None = None
) -> list[tuple[Head, dict[str, Any]]]:
    entries = islice(streams.read(db, stream, first), most)
    return [(Head(seq, fields[1]), orjson.loads(fields[3])) for seq, fields in entries]


def append(
    db: Database,
    stream: str,
    head: Head,
    records: Sequence[Mapping[str, Any]],
    now: Timestamp,
    derived: Sequence[Command],
) -> Head | None:
    """The new head; or None, with nothing written, if `head` is no longer the newest."""
    commands: list[Command] = []
    digest = head.hash
    for seq, record in enumerate(records, head.seq + 1):
        packed = orjson.dumps({**record, "at": now})
        digest = hashlib.sha256(digest + packed).digest()[:16]
        commands.append(("XADD", stream, f"{seq}-0", "hash", digest, "event", packed))
    written = streams.write(db, stream, head.hash, [*commands, *derived])
    return Head(head.seq + len(records), digest) if written else None
