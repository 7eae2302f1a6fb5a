"""Keeps what this version stores and offers, for every later one to be checked against.

python -m tests.upgrades.release   (adds a folder under tests/upgrades/; never change an old one)

store.jsonl    Redis, as the commands that make it again
archive.sql    SQLite's dump of the archive (from release 1.1)
home.json      the files that a player's client kept, by path (from release 1.1)
expected.json  the signing key, tokens, and what the service must answer
openapi.json   the API
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from service.api.openapi import document
from service.storage.archive_address import sqlite_url
from service.storage.redis.backfill import backfill_once
from service.storage.redis.servers import server_at
from service.storage.redis.store_format import check_format
from tests.support.processes import RedisServer
from tests.support.world import World
from tests.upgrades.contents import populate

HERE = Path(__file__).parent


def commands(db):
    """The store as the commands that would make it again. Keys lose their expiry times."""
    for key in sorted(db.call("KEYS", "roost:*")):
        match db.call("TYPE", key):
            case b"string":
                yield [b"SET", key, db.call("GET", key)]
            case b"hash":
                yield [b"HSET", key, *db.call("HGETALL", key)]
            case b"set":
                yield [b"SADD", key, *db.call("SMEMBERS", key)]
            case b"zset":
                yield [b"ZADD", key, *db.call("ZRANGE", key, 0, -1, "WITHSCORES")[::-1]]
            case b"stream":
                for entry_id, fields in db.call("XRANGE", key, "-", "+"):
                    yield [b"XADD", key, entry_id, *fields]
            case other:
                raise ValueError(f"{key} is a {other}")


def save(release):
    """Fill a new store, and write it to the new folder `release`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder, "--appendonly", "no") as server,
        closing(server_at(server.url)) as db,
    ):
        key_file, archive, home = (Path(folder, name) for name in ("key", "archive.db", "home"))
        check_format(db)
        backfill_once(db)
        with closing(World(db, key_file, archive_url=sqlite_url(archive))) as world:
            expected = populate(world, home) | {"signing_key": key_file.read_text()}
        with closing(sqlite3.connect(archive)) as connection:
            dump = "\n".join(connection.iterdump())
        lines = [json.dumps([word.decode("latin-1") for word in c]) for c in commands(db)]
        kept = {
            str(path.relative_to(home)): path.read_text(encoding="utf-8")
            for path in sorted(home.rglob("*"))
            if path.is_file()
        }
    files = {
        "store.jsonl": "\n".join(lines),
        "archive.sql": dump,
        "home.json": json.dumps(kept, indent=1),
        "expected.json": json.dumps(expected),
        "openapi.json": json.dumps(document(), indent=1),
    }
    release.mkdir()
    for name, text in files.items():
        (release / name).write_text(text + "\n", encoding="utf-8")


def main():
    release = HERE / f"v{version('roost')}"
    if release.exists():
        sys.exit(f"{release} exists; raise the version and install Roost again first")
    save(release)


if __name__ == "__main__":
    main()
