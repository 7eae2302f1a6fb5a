"""The due sets: the truth about what workers must do, and when. Queues only carry it to them."""

from typing import Literal, get_args

from service.store import keys
from service.store.database import Command, Database, Script, pages

Queue = Literal["clocks", "bots", "search", "ladders"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
Kind = Literal["game", "ladder", "disputes"]

LEASE_MS = 5000
POLL_MS = 500
"""Dispatchers look this often, and are woken for work that is due sooner."""

_LEASE = Script("""
local leased = {}
for i = 3, #ARGV do
  local score = redis.call('ZSCORE', KEYS[1], ARGV[i])
  if score and tonumber(score) <= tonumber(ARGV[1]) then
    redis.call('ZADD', KEYS[1], ARGV[2], ARGV[i])
    leased[#leased + 1] = ARGV[i]
  end
end
return leased
""")


def item(kind: Kind, some_id: str) -> str:
    return f"{kind}:{some_id}"


def set_due(queue: Queue, work: str, at: int | None, now: int) -> list[Command]:
    key = keys.due(keys.partition(work), queue)
    if at is None:
        return [("ZREM", key, work)]
    commands: list[Command] = [("ZADD", key, at, work)]
    if at - now <= POLL_MS:
        commands.append(("PUBLISH", keys.due_channel(queue), ""))
    return commands


def earliest(db: Database, queue: Queue, most: int) -> list[tuple[int, str]]:
    """(due time, item), soonest first."""
    commands = [("ZRANGE", keys.due(p, queue), 0, most - 1, "WITHSCORES") for p in keys.PARTITIONS]
    found = [
        (int(float(score)), work.decode())
        for reply in db.batch(commands)
        for work, score in zip(reply[::2], reply[1::2], strict=True)
    ]
    return sorted(found)[:most]


def lease(db: Database, queue: Queue, items: list[str], now: int) -> list[str]:
    """Put off those of `items` that are still due. If no job comes of it, they fall due again."""
    by_key: dict[str, list[str]] = {}
    for work in items:
        by_key.setdefault(keys.due(keys.partition(work), queue), []).append(work)
    leased = {
        work.decode()
        for key, some in by_key.items()
        for work in db.run(_LEASE, [key], [now, now + LEASE_MS, *some])
    }
    return [work for work in items if work in leased]


def put_off(db: Database, queue: Queue, work: str, until: int) -> None:
    db.call("ZADD", keys.due(keys.partition(work), queue), "XX", until, work)


def forget(db: Database, queue: Queue, work: str) -> None:
    db.call("ZREM", keys.due(keys.partition(work), queue), work)


def hasten(db: Database, queue: Queue, now: int, horizon: int) -> None:
    """Make all that falls due before `horizon` due now."""
    for key in (keys.due(part, queue) for part in keys.PARTITIONS):
        for page in pages(db, ("ZSCAN", key), "COUNT", 500):
            soon = [w for w, at in zip(page[::2], page[1::2], strict=True) if float(at) < horizon]
            if soon:
                db.call("ZADD", key, "XX", "LT", *(arg for work in soon for arg in (now, work)))


def overdue(db: Database, queue: Queue, before: int) -> int:
    return sum(db.batch([("ZCOUNT", keys.due(p, queue), "-inf", before) for p in keys.PARTITIONS]))
