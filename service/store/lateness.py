"""How late timeouts land: a histogram kept in the store, as workers run on any machine."""

from service.store import keys
from service.store.database import Database, Script

BOUNDS_MS = (10, 25, 50, 100, 250, 1000, 10_000)

_OBSERVE = Script("""
redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
redis.call('HINCRBY', KEYS[1], 'sum', ARGV[2])
""")


def observe(db: Database, late_ms: int) -> None:
    bound = next((str(bound) for bound in BOUNDS_MS if late_ms <= bound), "more")
    db.run(_OBSERVE, [keys.LATENESS], [bound, late_ms])


def histogram(db: Database) -> tuple[list[int], int]:
    """The count in each bucket and beyond the last, and the sum in milliseconds."""
    found = db.call("HMGET", keys.LATENESS, *BOUNDS_MS, "more", "sum")
    *counts, total = (int(value or 0) for value in found)
    return counts, total
