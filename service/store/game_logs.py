"""Loading games and appending to them, through a cache that may be behind the store."""

from collections.abc import Sequence

from redis.exceptions import ResponseError

from domain.log.chain import Event
from domain.table.state import Table
from service.store import derived, keys, streams
from service.store.cache import Cache
from service.store.database import Command, Database
from service.store.game_log import GameLog, Secrets, Stamp, encode

_CACHED_EVENTS = 200_000
_EVENTS_WORTH_A_TABLE = 30


class CorruptLog(Exception):
    """What is stored for one game cannot be folded."""


class GameLogs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache = Cache[GameLog](_CACHED_EVENTS)

    def cached(self, game_id: str) -> GameLog | None:
        return self._cache.get(game_id)

    def load(self, game_id: str) -> GameLog | None:
        """The log as the store has it now, or None if there is no such game."""
        if not keys.is_id(game_id):
            return None
        log = self._cache.get(game_id)
        known = log.table if log else None
        stream = keys.stream("game", game_id)
        try:
            entries = list(streams.read(self._db, stream, known.seq if known else 1))
        except (ResponseError, ValueError) as error:
            raise self._damaged(game_id, error) from None
        if known and (not entries or entries[0].fields[1].hex() != known.hash):
            # The store was restored to a past that this process never saw.
            self._cache.drop(game_id)
            return self.load(game_id)
        if not entries:
            return None
        try:
            log = log or self._cache.get(game_id) or GameLog(entries[0])
            log.take(entries)
        except Exception as error:
            raise self._damaged(game_id, error) from None
        self._remember(log)
        return log

    def create(self, events: Sequence[Event], table: Table, secrets: Secrets) -> GameLog | None:
        """None if a game of that id exists already."""
        entries = encode(events, None, secrets)
        if not self._write(None, table, entries):
            return None
        log = GameLog(entries[0])
        log.take(entries, table)
        self._remember(log)
        return log

    def append(
        self,
        log: GameLog,
        before: Table,
        events: Sequence[Event],
        after: Table,
        stamp: Stamp | None,
    ) -> bool:
        """False, with nothing written, if the store's head is no longer that of `before`."""
        entries = encode(events, stamp)
        if not self._write(before, after, entries):
            return False
        log.take(entries, after)
        self._remember(log)
        return True

    def write_derived(self, table: Table, commands: Sequence[Command]) -> bool:
        """Change what derives from `table`, unless the game has moved on."""
        stream = keys.stream("game", table.id)
        return streams.write(self._db, stream, bytes.fromhex(table.hash), commands)

    def _write(self, before: Table | None, after: Table, entries: list[streams.Entry]) -> bool:
        stream = keys.stream("game", after.id)
        commands: list[Command] = [("XADD", stream, f"{seq}-0", *fields) for seq, fields in entries]
        commands += derived.changes(before, after)
        head = bytes.fromhex(before.hash) if before else b""
        return streams.write(self._db, stream, head, commands)

    def _damaged(self, game_id: str, error: Exception) -> CorruptLog:
        self._cache.drop(game_id)
        return CorruptLog(f"the stored log of game {game_id} is damaged ({type(error).__name__})")

    def _remember(self, log: GameLog) -> None:
        self._cache.put(log.table.id, log, log.table.seq + _EVENTS_WORTH_A_TABLE)
