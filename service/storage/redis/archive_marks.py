"""What Redis knows of the archive: its name, and which ids may have moved there.

Each partition has a mark, which the script that deletes a game raises to the time in its id. No id
above the mark has moved. So a game can be created, or found missing, while the archive is down.
"""

from service.storage.ids import id_micros
from service.storage.redis import keys, store_format, streams
from service.storage.redis.connection import Database, RedisCommand


def archive_name(db: Database) -> str | None:
    name = db.call("HGET", keys.FORMAT, "archive")
    return name.decode() if name else None


def name_archive(db: Database, name: str) -> None:
    """Make this the store's archive for good, unless it has one."""
    store_format.raise_to(db, store_format.ARCHIVED)
    db.call("HSETNX", keys.FORMAT, "archive", name)


def last_checked(db: Database) -> str:
    """Return the id up to which archived games have been compared with their ladders."""
    found = db.call("HGET", keys.FORMAT, "checked")
    return found.decode() if found else ""


def note_checked(db: Database, game_id: str) -> None:
    db.call("HSET", keys.FORMAT, "checked", game_id)


def may_have_moved(db: Database, game_id: str) -> bool:
    mark = db.call("ZSCORE", _key(game_id), "highest")
    return mark is not None and id_micros(game_id) <= _score(mark)


def any_moved_from(db: Database, low_id: str) -> bool:
    """Return whether a game whose id is `low_id` or higher may have moved."""
    marks = db.batch([("ZSCORE", keys.archive_mark(part), "highest") for part in keys.PARTITIONS])
    return any(mark and f"{_score(mark):013x}" >= low_id[:13] for mark in marks)


def last_moved(db: Database) -> list[str]:
    """Return the id that left each partition last."""
    found = db.batch([("GET", keys.last_archived(part)) for part in keys.PARTITIONS])
    return [game_id.decode() for game_id in found if game_id]


def raise_all(db: Database, game_id: str) -> None:
    marks = map(keys.archive_mark, keys.PARTITIONS)
    db.batch([("ZADD", mark, "GT", id_micros(game_id), "highest") for mark in marks])


def note_move(game_id: str) -> list[RedisCommand]:
    """Return the commands that must run together with a game's deletion."""
    return [
        ("ZADD", _key(game_id), "GT", id_micros(game_id), "highest"),
        ("ZINCRBY", _key(game_id), 1, "moves"),
        ("SET", keys.last_archived(keys.partition(game_id)), game_id),
    ]


def if_above_mark(game_id: str) -> RedisCommand:
    """Return a condition for `streams.write`: no game of this id can have moved."""
    return streams.at_most(_key(game_id), "highest", id_micros(game_id) - 1)


def if_no_move_since_now(db: Database, game_id: str) -> RedisCommand:
    """Return a condition for `streams.write`: nothing has left this partition since this call."""
    moves = _score(db.call("ZSCORE", _key(game_id), "moves"))
    return streams.at_most(_key(game_id), "moves", moves)


def _key(game_id: str) -> str:
    return keys.archive_mark(keys.partition(game_id))


def _score(reply: bytes | None) -> int:
    return int(float(reply or 0))
