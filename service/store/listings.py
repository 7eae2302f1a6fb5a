"""Indexes: sorted sets of ids, one to a partition, which a read merges newest first."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import orjson

from service.names import id_of
from service.store import keys
from service.store.database import Command, Database

LADDERS = "ladders"


def games(game: str, status: str, player: str | None, ladder: str | None) -> str:
    """There is an index for each way to filter, so a page costs the same in a store of any size."""
    return f"games:{game}:{status}:{id_of(player) if player else ''}:{ladder or ''}"


def own(kind: Literal["hosted", "seated", "invited", "ladders"], player: str) -> str:
    """A player's unfinished games, or running ladders."""
    return f"{kind}:{id_of(player)}"


def disputed(which: Literal["open", "all"]) -> str:
    return f"disputed:{which}"


def relist(some_id: str, before: set[str], after: set[str]) -> list[Command]:
    part = keys.partition(some_id)
    added: list[Command] = [("ZADD", keys.index(part, n), 0, some_id) for n in after - before]
    return added + [("ZREM", keys.index(part, name), some_id) for name in before - after]


def newest(db: Database, names: Iterable[str], most: int, before: str | None = None) -> list[str]:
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


def summaries(db: Database, ids: Sequence[str]) -> list[Any]:
    found = db.batch([("GET", keys.summary(some_id)) for some_id in ids])
    return [orjson.loads(summary) for summary in found if summary]


def page(
    db: Database, names: Iterable[str], limit: int, cursor: str | None
) -> tuple[list[Any], str | None]:
    """Summaries, and the cursor of the following page if there is one."""
    ids = newest(db, names, limit + 1, cursor)
    return summaries(db, ids[:limit]), ids[limit - 1] if len(ids) > limit else None
