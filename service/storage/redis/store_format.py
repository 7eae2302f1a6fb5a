"""The store's format. It is raised only when needed, so that earlier releases can open it."""

from collections.abc import Iterable

from domain.bots.names import is_newer_bot
from service.errors import StartupError
from service.storage.redis import keys
from service.storage.redis.connection import Database, Script

FIRST = 1
ARCHIVED = 2
"""The store names an archive. Release 1.0 refuses to open it."""
SIGNED_ENTRIES = 3
"""A ladder has signed entries, or asks for them. Release 1.1 refuses to open it."""
NEWER_BOTS = SIGNED_ENTRIES  # the same release reads both
"""A game or a ladder has `expert` or `gentle`. Release 1.1 would let a player take that name."""
NEWER_TERMS = SIGNED_ENTRIES
"""A ladder has a term that release 1.1 would ignore."""
SEVERAL_TOKENS = SIGNED_ENTRIES
"""A player has made another token. Release 1.1's `reset-token` would not end it."""
NEWEST = SIGNED_ENTRIES

_RAISE = Script("""
if tonumber(redis.call('HGET', KEYS[1], 'version') or 0) < tonumber(ARGV[1]) then
  redis.call('HSET', KEYS[1], 'version', ARGV[1])
end
""")


def raise_to(db: Database, version: int) -> None:
    db.run(_RAISE, [keys.FORMAT], [version])


def allow_bots(db: Database, bots: Iterable[str | None]) -> None:
    """Raise the format if that is needed to store a game or a ladder with these house bots."""
    if any(map(is_newer_bot, filter(None, bots))):
        raise_to(db, NEWER_BOTS)


def check_format(db: Database) -> None:
    """Mark a new store with its format, and refuse one that a later Roost wrote."""
    version, partitions = db.call("HMGET", keys.FORMAT, "version", "partitions")
    if version is None:
        db.call("HSET", keys.FORMAT, "version", FIRST, "partitions", len(keys.PARTITIONS))
    elif version not in [b"%d" % known for known in range(FIRST, NEWEST + 1)]:
        raise StartupError(
            f"the store has format version {version.decode()}, from a newer Roost; "
            f"this one reads version {NEWEST}, so upgrade it"
        )
    elif partitions != b"%d" % len(keys.PARTITIONS):
        raise StartupError(f"the store does not have the {len(keys.PARTITIONS)} partitions needed")
