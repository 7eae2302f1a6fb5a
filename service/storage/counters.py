"""The counts behind the rate limits, in fixed windows of time. All nodes share them."""

from typing import NamedTuple

from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

_TAKE = Script("""
local left = tonumber(ARGV[1]) - tonumber(redis.call('GET', KEYS[1]) or '0')
if left < tonumber(ARGV[2]) then return 0 end
local taken = math.min(left, tonumber(ARGV[3]))
require_right('EXPIRE', KEYS[1], ARGV[4])
redis.call('INCRBY', KEYS[1], string.format('%d', taken))
redis.call('EXPIRE', KEYS[1], ARGV[4])
return taken
""")

_ADD = Script("""
require_right('EXPIRE', KEYS[1], ARGV[2])
local total = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return total
""")


DAY = 24 * 3600

Budget = list[tuple[str, str, int]]
"""Limits that are spent together. Each is a rate, who pays, and the limit."""


class Window(NamedTuple):
    """One count: what `who` has spent of `rate` in the window of this number."""

    rate: str
    who: str
    number: int
    seconds: int

    @classmethod
    def at(cls, millis: int, rate: str, who: str, seconds: int) -> "Window":
        return cls(rate, who, millis // 1000 // seconds, seconds)


class CounterRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def take(self, window: Window, limit: int, least: int, most: int) -> int:
        """Take between `least` and `most` of what the limit leaves. Return the amount, or 0."""
        key = keys.counter(window.rate, window.who, window.number)
        taken: int = self._db.run(_TAKE, [key], [limit, least, most, window.seconds])
        return taken

    def add(self, window: Window, amount: int) -> int:
        """Add to a count, whatever its limit. Return the new count."""
        key = keys.counter(window.rate, window.who, window.number)
        total: int = self._db.run(_ADD, [key], [amount, window.seconds])
        return total

    def spent(self, window: Window) -> int:
        return int(self._db.call("GET", keys.counter(window.rate, window.who, window.number)) or 0)
