"""A histogram of how late timeouts are played. It is in the store, as workers run anywhere."""

from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

BOUNDS_MS = (10, 25, 50, 100, 250, 1000, 10_000)

_OBSERVE = Script("""
redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
redis.call('HINCRBY', KEYS[1], 'sum', ARGV[2])
""")


class LatenessRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def observe(self, late_ms: int) -> None:
        bound = next((str(bound) for bound in BOUNDS_MS if late_ms <= bound), "more")
        self._db.run(_OBSERVE, [keys.LATENESS], [bound, late_ms])

    def histogram(self) -> tuple[list[int], int]:
        """Return the count in each bucket and beyond the last, and the sum in milliseconds."""
        found = self._db.call("HMGET", keys.LATENESS, *BOUNDS_MS, "more", "sum")
        *counts, total = (int(value or 0) for value in found)
        return counts, total
