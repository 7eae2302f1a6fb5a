"""Players' accounts. Of a token, only a hash is stored."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from service.storage.ids import is_id
from service.storage.redis import keys
from service.storage.redis.connection import Database, Script, scan

_NAMES_A_BATCH = 500

_ADD = Script("""
local token = redis.call('HGET', KEYS[1], 'token')
if token then return token == ARGV[3] and 1 or 0 end
redis.call('HSET', KEYS[1], 'name', ARGV[1], 'bot', ARGV[2], 'token', ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'salt', ARGV[4]) end
return 1
""")
_REPLACE = Script("""
require_right('HDEL', KEYS[1], 'next_token')
redis.call('HSET', KEYS[1], 'token', ARGV[1])
redis.call('HDEL', KEYS[1], 'next_token', 'salt')
""")
_PROMOTE = Script("""
if redis.call('HGET', KEYS[1], 'next_token') == ARGV[1] then
  require_right('HDEL', KEYS[1], 'next_token')
  redis.call('HSET', KEYS[1], 'token', ARGV[1])
  redis.call('HDEL', KEYS[1], 'next_token')
end
return redis.call('HGET', KEYS[1], 'token') == ARGV[1] and 1 or 0
""")


class Account(NamedTuple):
    name: str
    bot: bool
    token_hash: bytes
    next_token_hash: bytes | None  # of a new token that has not been used yet
    sign_up_salt: bytes | None  # from which the first token was made, until that is used


class PlayerRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, player_id: str, name: str, bot: bool, token_hash: bytes, salt: bytes) -> bool:
        """Create an account. Return False if the id is another player's."""
        account = name, int(bot), token_hash, salt
        return bool(self._db.run(_ADD, [keys.player(player_id)], account))

    def find(self, player_id: str) -> Account | None:
        if not is_id(player_id):
            return None
        fields = "name", "bot", "token", "next_token", "salt"
        name, bot, *secrets = self._db.call("HMGET", keys.player(player_id), *fields)
        return Account(name.decode(), bot == b"1", *secrets) if name else None

    def names_in_batches(self) -> Iterator[list[str]]:
        accounts = scan(self._db, keys.player("*"))
        while some := list(islice(accounts, _NAMES_A_BATCH)):
            names = self._db.batch([("HGET", key, "name") for key in some])
            yield [name.decode() for name in names if name]

    def forget_salt(self, player_id: str) -> None:
        self._db.call("HDEL", keys.player(player_id), "salt")

    def replace_token(self, player_id: str, token_hash: bytes) -> None:
        """Make this the only token, at once."""
        self._db.run(_REPLACE, [keys.player(player_id)], [token_hash])

    def offer_token(self, player_id: str, token_hash: bytes) -> None:
        """Store a new token beside the current one."""
        self._db.call("HSET", keys.player(player_id), "next_token", token_hash)

    def promote_token(self, player_id: str, token_hash: bytes) -> bool:
        """Make the offered token the only one. Return False if a later offer has replaced it."""
        return bool(self._db.run(_PROMOTE, [keys.player(player_id)], [token_hash]))
