"""Checking at start-up that the replicas of every primary confirm writes in time."""

import re
import time
from contextlib import closing
from functools import partial

from redis.exceptions import ResponseError

from service.errors import StoreUnavailable
from service.storage.redis import keys, replicas
from service.storage.redis.connection import Database, Script, Server
from service.storage.redis.endpoints import parse_info
from service.storage.redis.failures import NotOnDisk, Unconfirmed, translate

_IN_A_ROW = 5
"""A replica that fsyncs once a second confirms some writes in time, but not so many in a row."""
_PATIENCE_SECONDS = 3
"""A replica that has just connected needs a moment before it confirms anything."""
_KEYS_TO_REACH_EVERY_PRIMARY = 1000
_REPLICA = re.compile(r"ip=([^,]+),port=(\d+),")

_WRITE = Script(replicas.TOUCH)


def check_confirmations(db: Database) -> None:
    """Make writes on each primary, and raise `StoreUnavailable` if they are not confirmed.

    This needs no CONFIG, which managed services deny.
    """
    candidates = (keys.replication_marker(str(n)) for n in range(_KEYS_TO_REACH_EVERY_PRIMARY))
    for key in {db.owner_of(key): key for key in candidates}.values():
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                for _ in range(_IN_A_ROW):
                    db.run(_WRITE, [key], [])
                break
            except StoreUnavailable as error:
                if not isinstance(error.__cause__, Unconfirmed) or time.monotonic() > give_up:
                    raise


def check_fsync_settings(primary: Server, wanted: int) -> None:
    """Raise `StoreUnavailable` if the replicas' own settings show that too few fsync each write.

    Writes alone cannot prove that: with `everysec`, a busy Redis 7.4.0 or Valkey 9.1 confirms
    them before its fsync. A replica that cannot be asked is counted as one that fsyncs.
    """
    about = parse_info(primary.call("INFO"))
    has_waitaof = not about["redis_version"].startswith("7.0.")
    if has_waitaof and hasattr(primary.connect(), "port"):  # a Unix socket's URL reaches no other
        found = [it for value in about.values() if (it := _REPLICA.match(value))]
        late = sum(_fsyncs_late(primary, it[1], int(it[2])) for it in found)
        if late and len(found) - late < wanted:
            raise translate(NotOnDisk())


def _fsyncs_late(primary: Server, host: str, port: int) -> bool:
    with closing(Server(partial(primary.connect, host=host, port=port))) as replica:
        try:
            return replica.call("CONFIG", "GET", "appendfsync")[1:] not in ([], [b"always"])
        except (StoreUnavailable, ResponseError):
            return False
