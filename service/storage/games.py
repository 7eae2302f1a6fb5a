"""Games' logs: loading them and appending to them, through a cache that may be behind."""

from collections.abc import Sequence
from typing import NamedTuple

from redis.exceptions import ResponseError

from domain.errors import TooNew
from domain.log.chain import Event
from domain.log.timestamps import to_millis
from domain.table.state import Table
from service.common.cache import Cache
from service.errors import CorruptLog
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog, Secrets, encode
from service.storage.ids import is_id
from service.storage.redis import derived, due_sets, game_codec, keys, streams
from service.storage.redis.connection import Command, Database
from service.storage.tasks import Due

_CACHED_EVENTS = 200_000
_TABLE_WEIGHT = 30
"""A folded table takes about as much memory as this many events."""


class GameChange(NamedTuple):
    """New events for a game, with its table before and after them."""

    log: GameLog
    before: Table
    events: Sequence[Event]
    after: Table
    signed: bytes | None = None  # the player's statement for the first event


class GameRepository:
    """Each write also updates the game's indexes and the schedule, and wakes listeners."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache = Cache[str, GameLog](_CACHED_EVENTS)

    def cached(self, game_id: str) -> GameLog | None:
        """Return the log as this process last saw it, without asking the store."""
        return self._cache.get(game_id)

    def load(self, game_id: str) -> GameLog | None:
        """Return the log as the store has it now, or None if there is no such game."""
        if not is_id(game_id):
            return None
        log = self._cache.get(game_id)
        known = log.table if log else None
        stream = keys.stream("game", game_id)
        try:
            entries = list(streams.read(self._db, stream, known.seq if known else 1))
        except (ResponseError, ValueError) as error:
            raise self._damaged(game_id, error) from None
        if known and (not entries or entries[0].fields[1].hex() != known.hash):
            # The store was restored from a backup, so the cached log is no longer its history.
            self._cache.drop(game_id)
            return self.load(game_id)
        if not entries:
            return None
        try:
            events = list(map(game_codec.event_of, entries))
            log = log or self._cache.get(game_id)
            log = log or GameLog(events[0], game_codec.secrets_of(entries[0]))
            log.extend(events)
        except TooNew:
            raise
        except Exception as error:
            raise self._damaged(game_id, error) from None
        self._remember(log)
        return log

    def missing(self, game_ids: Sequence[str]) -> list[str]:
        """Return those of `game_ids` under which no game has been created."""
        found = self._db.batch([("EXISTS", keys.stream("game", each)) for each in game_ids])
        return [game_id for game_id, exists in zip(game_ids, found, strict=True) if not exists]

    def create(
        self, events: Sequence[Event], table: Table, secrets: Secrets, schedule: Sequence[Due]
    ) -> GameLog | None:
        """Store a new game. Return None if a game of that id exists already."""
        stored, stream = encode(events, None), keys.stream("game", table.id)
        commands = game_codec.append_commands(stream, stored, secrets)
        if not streams.write(self._db, stream, b"", commands + _derived(None, table, schedule)):
            return None
        log = GameLog(stored[0], secrets)
        log.extend(stored, table)
        self._remember(log)
        return log

    def append(
        self, change: GameChange, request: RequestFingerprint | None, schedule: Sequence[Due]
    ) -> bool:
        """Store a change. Return False, writing nothing, if the game has moved on since."""
        log, before, events, after, signed = change
        stored, stream = encode(events, request, signed), keys.stream("game", after.id)
        commands = game_codec.append_commands(stream, stored) + _derived(before, after, schedule)
        if not streams.write(self._db, stream, bytes.fromhex(before.hash), commands):
            return False
        log.extend(stored, after)
        self._remember(log)
        return True

    def reschedule(self, table: Table, schedule: Sequence[Due]) -> None:
        """Set the due times of a game's tasks, unless the game has moved on from `table`."""
        commands = due_sets.commands(schedule, to_millis(table.at))
        streams.write(self._db, keys.stream("game", table.id), bytes.fromhex(table.hash), commands)

    def rematch_id(self, game_id: str) -> str | None:
        """Return the id that has been claimed for this game's rematch, if any."""
        claimed = self._db.call("GET", keys.rematch(game_id))
        return claimed.decode() if claimed else None

    def claim_rematch_id(self, game_id: str, new_id: str) -> str:
        """Make `new_id` the id of this game's rematch, unless it has one. Return that id."""
        claimed = self._db.call("SET", keys.rematch(game_id), new_id, "NX", "GET")
        return claimed.decode() if claimed else new_id

    def _damaged(self, game_id: str, error: Exception) -> CorruptLog:
        self._cache.drop(game_id)
        return CorruptLog(f"the stored log of game {game_id} is damaged ({type(error).__name__})")

    def _remember(self, log: GameLog) -> None:
        self._cache.put(log.table.id, log, log.table.seq + _TABLE_WEIGHT)


def _derived(before: Table | None, after: Table, schedule: Sequence[Due]) -> list[Command]:
    return [
        *due_sets.commands(schedule, to_millis(after.at)),
        *derived.index_game(before, after),
        *derived.announce_game(after),
    ]
