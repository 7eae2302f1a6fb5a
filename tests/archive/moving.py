"""Making games move to the archive, and looking at both stores directly."""

from contextlib import closing

from sqlalchemy import text

from service.storage.redis import keys
from service.storage.sql.database import SqlDatabase


def archive_all(world):
    world.pass_time(world.settings.archive_after + 1)
    world.work(["archive"])
    if overlap := world.settings.overlap_seconds:
        world.pass_time(overlap + 1)
        world.work(["archive"])


def in_redis(world):
    """The paths of the games that Redis has."""
    found = world.db.call("KEYS", keys.everywhere("game"))
    return {f"/v1/games/{key.decode().rpartition(':')[2]}" for key in found}


def restarted(world, **settings):
    return world.node(
        **{
            "archive_url": world.settings.archive_url,
            "archive_overlap": world.settings.archive_overlap,
            **settings,
        }
    )


def sql(world, statement, **values):
    return sql_at(world.settings.archive_url, statement, **values)


def sql_at(url, statement, **values):
    with closing(SqlDatabase(url)) as db, db.writing() as connection:
        result = connection.execute(text(statement), values)
        return result.all() if result.returns_rows else None


def snapshot_of(db):
    return {key: db.call("DUMP", key) for key in db.call("KEYS", "*")}


def restore(db, snapshot):
    db.call("FLUSHALL")
    db.batch([("RESTORE", key, 0, value) for key, value in snapshot.items()])
