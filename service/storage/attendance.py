"""When each waiting table last had one of its people at it."""

from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

_NOTE = Script("""
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
for _, old in ipairs(redis.call('ZRANGE', KEYS[1], 0, ARGV[3], 'BYSCORE', 'LIMIT', 0, 10)) do
  redis.call('ZREM', KEYS[1], old)
end
""")


class AttendanceRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def note(self, game_id: str, now: int, forget_until: int) -> None:
        """Record a visit, and drop a few that are too old to matter."""
        self._db.run(_NOTE, [keys.ATTENDED], [game_id, now, forget_until])

    def visited_after(self, time: int, most: int) -> list[str]:
        """Return the ids of the tables visited after this time, the latest first."""
        span = "+inf", f"({time}", "BYSCORE", "REV", "LIMIT", 0, most
        return [game_id.decode() for game_id in self._db.call("ZRANGE", keys.ATTENDED, *span)]
