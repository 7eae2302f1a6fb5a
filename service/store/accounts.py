"""Players' records. Of a token, only a hash is stored."""

from typing import NamedTuple

from service.store import keys
from service.store.database import Database, Script

_ADD = Script("""
local token = redis.call('HGET', KEYS[1], 'token')
if token then return token == ARGV[3] and 1 or 0 end
redis.call('HSET', KEYS[1], 'name', ARGV[1], 'bot', ARGV[2], 'token', ARGV[3])
return 1
""")
_PROMOTE = Script("""
if redis.call('HGET', KEYS[1], 'next_token') == ARGV[1] then
  redis.call('HSET', KEYS[1], 'token', ARGV[1])
  redis.call('HDEL', KEYS[1], 'next_token')
end
return redis.call('HGET', KEYS[1], 'token') == ARGV[1] and 1 or 0
""")


class Account(NamedTuple):
    name: str
    bot: bool
    token: bytes
    next_token: bytes | None


def add(db: Database, player_id: str, name: str, bot: bool, token: bytes) -> bool:
    """False if the id is another player's."""
    return bool(db.run(_ADD, [keys.player(player_id)], [name, int(bot), token]))


def find(db: Database, player_id: str) -> Account | None:
    fields = "name", "bot", "token", "next_token"
    name, bot, token, next_token = db.call("HMGET", keys.player(player_id), *fields)
    return Account(name.decode(), bot == b"1", token, next_token) if name else None


def offer_token(db: Database, player_id: str, token: bytes) -> None:
    db.call("HSET", keys.player(player_id), "next_token", token)


def promote_token(db: Database, player_id: str, token: bytes) -> bool:
    """Make the offered token the only one. False if a later offer has replaced it."""
    return bool(db.run(_PROMOTE, [keys.player(player_id)], [token]))
