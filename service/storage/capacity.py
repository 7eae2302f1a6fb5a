"""How full the store's memory is."""

import math
import time
from typing import NamedTuple

from redis.exceptions import ResponseError

from service.storage.redis.connection import Database, Server
from service.storage.redis.servers import info

_FRESH_SECONDS = 1.0
_FULLEST_FOR_NEW_GAMES = 0.9
"""The rest of the store's memory is kept for the games that are running."""


class Memory(NamedTuple):
    used: int
    limit: int  # 0 if the store has none

    @property
    def share_used(self) -> float:
        return self.used / self.limit if self.limit else 0.0


class Capacity:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._read_at = -math.inf
        self._memory = Memory(0, 0)

    def memory(self) -> Memory:
        """Return the memory of the fullest primary, as it was at most a second ago."""
        if time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_at = time.monotonic()
            found = map(_memory_of, self._db.servers())
            self._memory = max(found, key=lambda memory: (memory.share_used, memory.used))
        return self._memory

    def has_room_for_games(self) -> bool:
        return self.memory().share_used < _FULLEST_FOR_NEW_GAMES


def _memory_of(server: Server) -> Memory:
    try:
        about = info(server)
    except ResponseError:  # a server that has no INFO shows no limit
        return Memory(0, 0)
    return Memory(int(about["used_memory"]), int(about.get("maxmemory", 0)))
