"""Adding the index entries that an earlier release did not write."""

from itertools import islice

import orjson

from service.errors import CorruptLog
from service.storage.redis import derived, journal, keys
from service.storage.redis.connection import Database, RedisCommand, scan

_KEYS_A_BATCH = 500


def backfill_once(db: Database) -> None:
    if not db.call("HEXISTS", keys.FORMAT, "backfilled"):
        backfill(db)
        db.call("HSET", keys.FORMAT, "backfilled", 1)


def backfill(db: Database) -> None:
    """Index private games and disputes by player, and schedule finished games for the archive.

    It is safe beside a running service.
    """
    summaries = scan(db, keys.everywhere("summary"))
    while some := list(islice(summaries, _KEYS_A_BATCH)):
        found = map(orjson.loads, filter(None, db.batch([("GET", key) for key in some])))
        games = [summary for summary in found if "seats" in summary]  # the rest are ladders
        db.batch([command for game in games for command in derived.backfill_game(game)])
    for stream in scan(db, keys.everywhere("disputes")):
        db.batch(_index_disputes(db, stream))


def _index_disputes(db: Database, stream: str) -> list[RedisCommand]:
    game_id = stream.rpartition(":")[2]
    try:
        with journal.reporting_damage(game_id):
            names = {it["name"] for _, it in journal.read(db, stream) if it["type"] == "filed"}
    except CorruptLog:
        return []  # `roost rebuild` names it
    part = keys.partition(game_id)
    return [("ZADD", keys.index(part, keys.filer_index(name)), 0, game_id) for name in names]
