"""Counts in fixed windows of time, shared by all nodes."""

from service.store.database import Database, Script

_TAKE = Script("""
local left = tonumber(ARGV[1]) - tonumber(redis.call('GET', KEYS[1]) or '0')
if left < tonumber(ARGV[2]) then return 0 end
local taken = math.min(left, tonumber(ARGV[3]))
redis.call('INCRBY', KEYS[1], string.format('%d', taken))
redis.call('EXPIRE', KEYS[1], ARGV[4])
return taken
""")


def take(db: Database, key: str, limit: int, least: int, most: int, seconds: int) -> int:
    """Between `least` and `most` of what the limit leaves, or nothing."""
    taken: int = db.run(_TAKE, [key], [limit, least, most, seconds])
    return taken
