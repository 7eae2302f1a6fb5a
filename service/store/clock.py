"""The store's time. A node's own clock may be wrong, so only its rate is relied on."""

import time

from domain.log.timestamps import Timestamp, timestamp
from service.store import keys
from service.store.database import Database, Script

# A script on a fixed key, so that in a cluster every node asks the same server.
_TIME = Script("return redis.call('TIME')")
_RESYNC_SECONDS = 2.0


class Clock:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._synced = -_RESYNC_SECONDS
        self._offset: int | None = None

    def micros(self) -> int:
        """Never ahead of the store: its reply is taken to be as new as the moment it arrived."""
        if self._offset is None or time.monotonic() - self._synced > _RESYNC_SECONDS:
            self._synced = time.monotonic()
            seconds, micros = self._db.run(_TIME, [keys.PULSE], [])
            self._offset = int(seconds) * 1_000_000 + int(micros) - time.monotonic_ns() // 1000
        return time.monotonic_ns() // 1000 + self._offset

    def ms(self) -> int:
        return self.micros() // 1000

    def now(self) -> Timestamp:
        return timestamp(self.ms())
