"""Quick match: who waits for each kind of game, and who has been paired at which table."""

from itertools import permutations
from typing import NamedTuple

from service.storage.ids import id_micros
from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

PRESENT_MS = 10_000
"""A waiting player who has not asked again for this long has gone."""

_KEPT_MS = 24 * 3600 * 1000

_APART_MS = 5 * 60_000

# Two players who are kept apart are a member of `ages`, as their names on two lines.
# While both ask, each takes the waiting place from the other.
_WAITING = """
local waiter, pairings, ages = unpack(KEYS)
local name, now, present_since, apart_since = unpack(ARGV)
local waiting = redis.call('HMGET', waiter, 'name', 'since', 'seen')
local other = waiting[1] and tonumber(waiting[3]) > tonumber(present_since) and waiting[1]
local parted_at = other and redis.call('ZSCORE', ages, name .. '\\n' .. other)
local is_apart = parted_at and tonumber(parted_at) > tonumber(apart_since)
local partner = other and other ~= name and not is_apart and other
local own = redis.call('HGET', pairings, name)
"""
_LOOK = Script(_WAITING + "return {partner and 1 or 0, own or ''}")
# A pairing is four lines: its table's id, a player, and then a second player or a house bot.
_ASK = Script(
    _WAITING
    + """
local kept_since, new_id, bot, spent = unpack(ARGV, 5)
for _, old in ipairs(redis.call('ZRANGE', ages, 0, kept_since, 'BYSCORE', 'LIMIT', 0, 10)) do
  redis.call('HDEL', pairings, old)
  redis.call('ZREM', ages, old)
  own = old ~= name and own
end
if own and own:sub(1, 24) ~= spent then return own end
local players = partner and {partner, name} or bot ~= '' and {name}
if not players then
  redis.call('HDEL', pairings, name)
  local since = other and waiting[2] or now
  redis.call('HSET', waiter, 'name', name, 'since', since, 'seen', now)
  return tonumber(now) - tonumber(since)
end
local lines = {new_id, players[1], players[2] or '', players[2] and '' or bot}
local pairing = table.concat(lines, '\\n')
for _, player in ipairs(players) do
  redis.call('HSET', pairings, player, pairing)
  redis.call('ZADD', ages, now, player)
end
if not is_apart then redis.call('DEL', waiter) end
return pairing
"""
)
_WITHDRAW = Script("""
if redis.call('HGET', KEYS[1], 'name') == ARGV[1] then redis.call('DEL', KEYS[1]) end
return redis.call('HGET', KEYS[2], ARGV[1])
""")


class Pairing(NamedTuple):
    """Two players, or one and a house bot, and the id that their table has or will have."""

    game_id: str
    players: list[str]
    bot: str | None


class MatchRepository:
    """Each method is one script, so nobody is paired twice, whichever nodes they ask."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def look(self, game: str, name: str, now: int) -> tuple[Pairing | None, bool]:
        """Return the player's last pairing, and whether a partner is waiting."""
        is_there, own = self._db.run(_LOOK, keys.quick_match(game), _asking(name, now))
        return _pairing(own) if own else None, bool(is_there)

    def ask(
        self, game: str, name: str, new_id: str, bot: str | None, spent: str | None
    ) -> Pairing | int:
        """Return the player's pairing, or else for how many milliseconds they have waited.

        A pairing stands until its table's id is given as `spent`. A new one gets `new_id`. It is
        with whoever waits, unless the two are kept apart, or else with `bot`.
        """
        now = id_micros(new_id) // 1000
        args = *_asking(name, now), now - _KEPT_MS, new_id, bot or "", spent or ""
        reply = self._db.run(_ASK, keys.quick_match(game), args)
        return reply if isinstance(reply, int) else _pairing(reply)

    def keep_apart(self, game: str, players: list[str], since: int) -> None:
        """Keep two players from being paired with each other, for five minutes from `since`."""
        members = (arg for pair in permutations(players) for arg in (since, "\n".join(pair)))
        self._db.call("ZADD", keys.quick_match(game)[2], *members)

    def withdraw(self, game: str, name: str) -> Pairing | None:
        """Stop the player's wait. Return their pairing, if they have one."""
        reply = self._db.run(_WITHDRAW, keys.quick_match(game), [name])
        return _pairing(reply) if reply else None


def _asking(name: str, now: int) -> tuple[str, int, int, int]:
    return name, now, now - PRESENT_MS, now - _APART_MS


def _pairing(stored: bytes) -> Pairing:
    game_id, *players, bot = stored.decode().split("\n")
    return Pairing(game_id, list(filter(None, players)), bot or None)
