"""The store's time. A node's own clock may be wrong, so it is only used to measure intervals."""

import time

from domain.log.timestamps import Timestamp, timestamp
from service.storage.ids import new_id
from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

# A script on a fixed key, so that in a cluster every node asks the same server.
_TIME = Script("return redis.call('TIME')")
_RESYNC_SECONDS = 2.0


class Clock:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._synced = -_RESYNC_SECONDS
        self._offset: int | None = None

    def micros(self) -> int:
        """Return microseconds since the Unix epoch. They may lag the store's, but never lead."""
        if self._offset is None or time.monotonic() - self._synced > _RESYNC_SECONDS:
            self._synced = time.monotonic()
            seconds, micros = self._db.run(_TIME, [keys.HEARTBEAT], [])
            self._offset = int(seconds) * 1_000_000 + int(micros) - time.monotonic_ns() // 1000
        return time.monotonic_ns() // 1000 + self._offset

    def ms(self) -> int:
        return self.micros() // 1000

    def now(self) -> Timestamp:
        return timestamp(self.ms())

    def new_id(self) -> str:
        """Make an id for a game or a ladder that is created now."""
        return new_id(self.micros())
