"""Players' accounts. Of a token, only a hash is stored."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

import orjson

from domain.log.timestamps import Timestamp
from service.storage.ids import is_id
from service.storage.redis import keys, store_format
from service.storage.redis.connection import Arg, Database, Script, scan

Scope = Literal["full", "read"]

FIRST_TOKEN = "first"
"""The id of the token that registering gives, or that the operator's reset does."""

_NAMES_A_BATCH = 500

_ADD = Script("""
local token = redis.call('HGET', KEYS[1], 'token')
if token then return token == ARGV[3] and 1 or 0 end
redis.call('HSET', KEYS[1], 'name', ARGV[1], 'bot', ARGV[2], 'token', ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'salt', ARGV[4]) end
return 1
""")
# In these, ARGV[1] is the field of the caller's token and ARGV[2] its hash. A token that has just
# been revoked may still be in a process's cache, and must not make or end others.
_IF_CURRENT = "if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 'ended' end"
_OFFER = Script(f"{_IF_CURRENT} redis.call('HSET', KEYS[1], 'next_' .. ARGV[1], ARGV[3])")
_ADD_TOKEN = Script(f"{_IF_CURRENT} redis.call('HSET', KEYS[1], unpack(ARGV, 3))")
# The first token's field stays, empty, since it marks the account as taken.
_REVOKE = Script(f"""
{_IF_CURRENT}
if (redis.call('HGET', KEYS[1], ARGV[4]) or '') == '' then return 'last' end
require_right('HSET', KEYS[1], 'token', '')
redis.call('HDEL', KEYS[1], 'token' .. ARGV[3], 'next_token' .. ARGV[3], 'about' .. ARGV[3])
if ARGV[3] == '' then redis.call('HSET', KEYS[1], 'token', '') end
""")
_REPLACE = Script("""
require_right('HDEL', KEYS[1], 'next_token')
redis.call('HSET', KEYS[1], 'token', ARGV[1])
local stored = redis.call('HGETALL', KEYS[1])
for i = 1, #stored, 2 do
  if stored[i]:find(':') then redis.call('HDEL', KEYS[1], stored[i]) end
end
redis.call('HDEL', KEYS[1], 'next_token', 'salt')
""")
_PROMOTE = Script("""
local field, next_field = ARGV[1], 'next_' .. ARGV[1]
if redis.call('HGET', KEYS[1], next_field) == ARGV[2] then
  require_right('HDEL', KEYS[1], next_field)
  redis.call('HSET', KEYS[1], field, ARGV[2])
  redis.call('HDEL', KEYS[1], next_field)
end
return redis.call('HGET', KEYS[1], field) == ARGV[2] and 1 or 0
""")


class Token(NamedTuple):
    """One of a player's tokens, without its secret."""

    id: str
    hash: bytes
    next_hash: bytes | None = None  # of its replacement, which has not been used yet
    label: str = "Sign-in"
    scope: Scope = "full"
    created_at: Timestamp | None = None  # not known of the first token


class Account(NamedTuple):
    name: str
    bot: bool
    tokens: list[Token]  # oldest first
    sign_up_salt: bytes | None  # from which the first token was made, until that is used


class PlayerRepository:
    """A method that is given the token `by` does nothing, and returns False, if that has ended."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, player_id: str, name: str, bot: bool, token_hash: bytes, salt: bytes) -> bool:
        """Create an account. Return False if the id is another player's."""
        account = name, int(bot), token_hash, salt
        return bool(self._db.run(_ADD, [keys.player(player_id)], account))

    def find(self, player_id: str) -> Account | None:
        stored = self._db.call("HGETALL", keys.player(player_id)) if is_id(player_id) else []
        fields = dict(zip(map(bytes.decode, stored[::2]), stored[1::2], strict=True))
        if "name" not in fields:
            return None
        tokens = sorted(_tokens_in(fields), key=lambda token: (token.created_at or "", token.id))
        return Account(fields["name"].decode(), fields["bot"] == b"1", tokens, fields.get("salt"))

    def names_in_batches(self) -> Iterator[list[str]]:
        accounts = scan(self._db, keys.player("*"))
        while some := list(islice(accounts, _NAMES_A_BATCH)):
            names = self._db.batch([("HGET", key, "name") for key in some])
            yield [name.decode() for name in names if name]

    def forget_salt(self, player_id: str) -> None:
        self._db.call("HDEL", keys.player(player_id), "salt")

    def replace_tokens(self, player_id: str, token_hash: bytes) -> None:
        """Make this the only token, at once."""
        self._db.run(_REPLACE, [keys.player(player_id)], [token_hash])

    def add_token(self, player_id: str, by: Token, token: Token) -> bool:
        store_format.raise_to(self._db, store_format.SEVERAL_TOKENS)
        about, suffix = (
            orjson.dumps([token.label, token.scope, token.created_at]),
            _suffix(token.id),
        )
        fields = f"token{suffix}", token.hash, f"about{suffix}", about
        return self._run_as(by, _ADD_TOKEN, player_id, *fields)

    def revoke_token(self, player_id: str, by: Token, token_id: str, staying: Token) -> bool:
        """End a token, provided that the token `staying` is still there too."""
        fields = _suffix(token_id), f"token{_suffix(staying.id)}"
        return self._run_as(by, _REVOKE, player_id, *fields)

    def offer_token(self, player_id: str, by: Token, token_hash: bytes) -> bool:
        """Store a replacement for the token `by`, beside it."""
        return self._run_as(by, _OFFER, player_id, token_hash)

    def promote_token(self, player_id: str, token_id: str, token_hash: bytes) -> bool:
        """Put an offered token in place. Return False if a later offer has replaced it."""
        arguments = f"token{_suffix(token_id)}", token_hash
        return bool(self._db.run(_PROMOTE, [keys.player(player_id)], arguments))

    def _run_as(self, by: Token, script: Script, player_id: str, *arguments: Arg) -> bool:
        caller = f"token{_suffix(by.id)}", by.hash
        return self._db.run(script, [keys.player(player_id)], [*caller, *arguments]) is None


def _suffix(token_id: str) -> str:
    """Return what follows `token`, `next_token` and `about` in the names of a token's fields."""
    return "" if token_id == FIRST_TOKEN else f":{token_id}"


def _tokens_in(fields: Mapping[str, bytes]) -> Iterator[Token]:
    for name, value in fields.items():
        kind, _, token_id = name.partition(":")
        if kind == "token" and value:
            about = orjson.loads(fields.get(f"about:{token_id}", b"[]"))
            yield Token(token_id or FIRST_TOKEN, value, fields.get(f"next_{name}"), *about)
