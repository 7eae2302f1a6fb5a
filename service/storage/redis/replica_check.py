"""Checking at start-up that the replicas of every primary confirm writes in time."""

import time

from service.errors import StoreUnavailable
from service.storage.redis import keys, replicas
from service.storage.redis.connection import Database, Script
from service.storage.redis.failures import Unconfirmed

_IN_A_ROW = 5
"""A replica that fsyncs once a second confirms some writes in time, but not so many in a row."""
_PATIENCE_SECONDS = 3
"""A replica that has just connected needs a moment before it confirms anything."""
_KEYS_TO_REACH_EVERY_PRIMARY = 1000

_WRITE = Script(replicas.TOUCH)


def check_confirmations(db: Database) -> None:
    """Make writes on each primary, and raise `StoreUnavailable` if they are not confirmed.

    Settings cannot tell this: they are the replicas' own, and managed services hide them.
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
