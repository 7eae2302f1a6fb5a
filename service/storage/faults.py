"""The faults that players report during a ladder's game, kept until its ladder has counted them."""

from collections import Counter
from collections.abc import Sequence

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

    def counts(self, game_ids: Sequence[str]) -> list[Counter[int]]:
        """Return the number of faults of each seat, for each game."""
        found = self._db.batch([("SMEMBERS", keys.faults(game_id)) for game_id in game_ids])
        return [Counter(int(fault.partition(b":")[0]) for fault in faults) for faults in found]

    def forget(self, game_ids: Sequence[str]) -> None:
        self._db.batch([("DEL", keys.faults(game_id)) for game_id in game_ids])
