"""The faults that players report during a ladder's game, kept until its ladder has counted them."""

from collections import Counter

from service.storage.redis import keys
from service.storage.redis.connection import Database

_KEPT_SECONDS = 31 * 24 * 3600


class FaultRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, game_id: str, seat: int, step: int) -> None:
        """Note a seat's fault at one step. A repeat changes nothing."""
        key = keys.faults(game_id)
        self._db.batch([("SADD", key, f"{seat}:{step}"), ("EXPIRE", key, _KEPT_SECONDS)])

    def counts(self, game_id: str, seats: int) -> list[int]:
        """Return the number of faults of each seat."""
        members = self._db.call("SMEMBERS", keys.faults(game_id))
        found = Counter(int(member.partition(b":")[0]) for member in members)
        return [found[seat] for seat in range(seats)]

    def forget(self, game_id: str) -> None:
        self._db.call("DEL", keys.faults(game_id))
