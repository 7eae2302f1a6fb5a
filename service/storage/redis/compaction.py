"""Shrinking the append-only file after games have left.

Redis rewrites that file only when it has doubled. After a large store has been archived, every
start would until then replay all the games that are gone.
"""

from contextlib import suppress

from redis.exceptions import ResponseError

from service.errors import StoreUnavailable
from service.storage.redis import servers
from service.storage.redis.connection import Database

_LEAST_BYTES = 16 * 2**20
_TIMES_MEMORY = 4


def compact_if_bloated(db: Database) -> None:
    """Start a rewrite on each server whose file is several times as large as its data."""
    for server in db.servers():
        with suppress(ResponseError, StoreUnavailable):  # one is under way, or a command is denied
            about = servers.info(server)
            enough = max(_LEAST_BYTES, _TIMES_MEMORY * int(about.get("used_memory", 0)))
            if int(about.get("aof_current_size", 0)) > enough:
                server.call("BGREWRITEAOF")
