"""An index of how taken names look, by which a look-alike is found in one step."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from domain.names import player_id
from service.storage.redis import keys
from service.storage.redis.connection import Database, RedisCommand, Script

_ASCII = "ascii"
"""The owner of every name in plain ASCII, so that two such names never clash."""
_COMPLETE = "complete"

_CLAIM = Script("""
for i = 2, #ARGV do
  local owner = redis.call('HGET', KEYS[1], ARGV[i])
  if owner and owner ~= ARGV[1] then return 0 end
end
for i = 2, #ARGV do redis.call('HSET', KEYS[1], ARGV[i], ARGV[1]) end
return 1
""")


class Look(NamedTuple):
    name: str
    skeletons: frozenset[str]


class LookalikeIndex:
    def __init__(self, db: Database) -> None:
        self._db = db

    def claim(self, look: Look) -> bool:
        """Add a new name. Return False, adding nothing, if it looks like another player's."""
        return bool(self._db.run(_CLAIM, [keys.LOOKALIKES], [_owner(look), *_fields(look)]))

    def add_taken(self, looks: Iterable[Look]) -> None:
        """Add names that players have already, even if they look alike."""
        commands: list[RedisCommand] = [
            ("HSETNX" if look.name.isascii() else "HSET", keys.LOOKALIKES, field, _owner(look))
            for look in looks
            for field in _fields(look)
        ]
        self._db.batch(commands)

    def is_complete(self) -> bool:
        return bool(self._db.call("HEXISTS", keys.LOOKALIKES, _COMPLETE))

    def mark_complete(self) -> None:
        self._db.call("HSET", keys.LOOKALIKES, _COMPLETE, 1)


def _owner(look: Look) -> str:
    return _ASCII if look.name.isascii() else player_id(look.name)


def _fields(look: Look) -> list[str]:
    return [hashlib.sha256(each.encode()).hexdigest()[:24] for each in sorted(look.skeletons)]
