"""Games' logs: loading them and appending to them, through a cache that may be behind.

A finished game may have moved to the archive. No caller of this module can tell.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from redis.exceptions import ResponseError

from domain.errors import TooNew
from domain.log.chain import Event
from domain.log.timestamps import to_millis
from domain.table.state import Table
from service.common.cache import Cache
from service.errors import ArchiveUnavailable, CorruptLog
from service.storage import archived_log
from service.storage.archive import Archive
from service.storage.feed_entries import entries_for
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog, Secrets, encode
from service.storage.ids import is_id
from service.storage.redis import (
    archive_marks,
    derived,
    due_sets,
    game_codec,
    keys,
    store_format,
    streams,
)
from service.storage.redis.connection import Database, RedisCommand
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
    request: RequestFingerprint | None = None  # a worker's change has none
    declined_by: int | None = None  # the seat whose player cancelled the table by declining it


class _Tail(NamedTuple):
    """A game's entries from the newest that this process knew, which is that of `known`."""

    log: GameLog | None
    known: Table | None
    entries: list[streams.StreamEntry]


class GameRepository:
    """Each write also updates the indexes, the feed and the schedule, and wakes listeners."""

    def __init__(self, db: Database, archive: Archive) -> None:
        self._db = db
        self._archive = archive
        self._cache = Cache[str, GameLog](_CACHED_EVENTS)

    def cached(self, game_id: str) -> GameLog | None:
        """Return the log as this process last saw it, without asking the store."""
        return self._cache.get(game_id)

    def server_of(self, game_id: str) -> Hashable:
        return self._db.owner_of(keys.stream("game", game_id))

    def load(self, game_id: str) -> GameLog | None:
        """Return the log as the store has it now, or None if there is no such game."""
        return self._load(game_id, None) if is_id(game_id) else None

    def load_many(self, game_ids: Iterable[str]) -> dict[str, GameLog | Exception | None]:
        """Do `load` for several games in one round trip. Return the logs by id.

        For a game that is damaged, too new or out of reach, the error stands in place of its log.
        """
        found: dict[str, GameLog | Exception | None] = dict.fromkeys(game_ids)
        ids = list(filter(is_id, found))
        tails: Sequence[_Tail | None]
        try:
            tails = self._read_tails(ids)
        except ResponseError:  # a key is damaged, so each is read alone
            tails = [None] * len(ids)
        for game_id, tail in zip(ids, tails, strict=True):
            try:
                found[game_id] = self._load(game_id, tail)
            except (CorruptLog, TooNew, ArchiveUnavailable) as error:
                found[game_id] = error
        return found

    def load_readable(self, game_ids: Iterable[str]) -> list[GameLog]:
        """Return those of these games' logs that can be loaded."""
        return [log for log in self.load_many(game_ids).values() if isinstance(log, GameLog)]

    def missing(self, game_ids: Sequence[str]) -> list[str]:
        """Return those of `game_ids` that Redis lacks. `create` refuses any that is archived."""
        found = self._db.batch([("EXISTS", keys.stream("game", each)) for each in game_ids])
        return [game_id for game_id, exists in zip(game_ids, found, strict=True) if not exists]

    def create(
        self, events: Sequence[Event], table: Table, secrets: Secrets, schedule: Sequence[Due]
    ) -> GameLog | None:
        """Store a new game. Return None if a game of that id exists already."""
        stored, stream = encode(events, None), keys.stream("game", table.id)
        commands = game_codec.append_commands(stream, stored, secrets)
        store_format.allow_bots(self._db, (it.name for it in table.seats if it.kind == "bot"))
        commands += _derived(None, events, table, schedule) + derived.announce_creation(table)
        if not self._write_if_new(table.id, commands):
            return None
        log = GameLog(stored[0], secrets)
        log.extend(stored, table)
        self._remember(log)
        return log

    def append(
        self, changes: Sequence[GameChange], plan: Callable[[Table], Sequence[Due]]
    ) -> list[int]:
        """Store changes in one round trip, each with the due times that `plan` gives its game.

        Return the size of each in bytes, or 0 if it was not stored because its game has moved on.
        """
        encoded, writes = [], []
        for _, before, events, after, signed, request, declined_by in changes:
            encoded.append(stored := encode(events, request, signed, declined_by))
            stream = keys.stream("game", after.id)
            commands = game_codec.append_commands(stream, stored)
            commands += _derived(before, events, after, plan(after))
            writes.append(streams.Write(stream, _head(before), commands))
        results = streams.write_many(self._db, writes)
        for change, stored, is_stored in zip(changes, encoded, results, strict=True):
            if is_stored:
                change.log.extend(stored, change.after)
                self._remember(change.log)
        return results

    def reschedule(self, table: Table, schedule: Sequence[Due]) -> None:
        """Set the due times of a game's tasks, unless the game has moved on from `table`."""
        commands = due_sets.commands(schedule, to_millis(table.at))
        streams.write(self._db, keys.stream("game", table.id), _head(table), commands)

    def rematch_id(self, game_id: str) -> str | None:
        """Return the id that has been claimed for this game's rematch, if any."""
        claimed = self._db.call("GET", keys.rematch(game_id))
        # Redis forgets the claim once both games have moved, so the archive's answer comes first.
        archived = None if self._in_redis(game_id) else self._archive.rematch_id(game_id)
        return archived or (claimed.decode() if claimed else None)

    def claim_rematch_id(self, game_id: str, new_id: str) -> str:
        """Make `new_id` the id of this game's rematch, unless it has one. Return that id."""
        self._db.call("SET", keys.rematch(game_id), new_id, "NX")
        return self.rematch_id(game_id) or new_id

    def _in_redis(self, game_id: str) -> bool:
        return bool(self._db.call("EXISTS", keys.stream("game", game_id)))

    def _load(self, game_id: str, tail: _Tail | None) -> GameLog | None:
        try:
            with game_codec.reporting_damage(game_id):
                log = self._from_redis(game_id, tail) or self._from_archive(game_id)
        except CorruptLog:
            self._cache.drop(game_id)
            raise
        if log:
            self._remember(log)
        else:
            self._cache.drop(game_id)
        return log

    def _read_tails(self, game_ids: Sequence[str]) -> list[_Tail]:
        logs = list(map(self._cache.get, game_ids))
        tables = [log.table if log else None for log in logs]
        starts = [
            (keys.stream("game", game_id), table.seq if table else 1)
            for game_id, table in zip(game_ids, tables, strict=True)
        ]
        return list(map(_Tail, logs, tables, streams.read_many(self._db, starts)))

    def _from_redis(self, game_id: str, tail: _Tail | None = None) -> GameLog | None:
        log, known, entries = tail or self._read_tails([game_id])[0]
        if known and not entries and not self._in_redis(game_id):
            return None
        if known and (not entries or entries[0].fields[1].hex() != known.hash):
            # The store was restored from a backup, so the cached log is no longer its history.
            self._cache.drop(game_id)
            return self._from_redis(game_id)
        if not entries:
            return None
        if log := log or self._cache.get(game_id):
            log.extend(map(game_codec.event_of, entries))
        return log or game_codec.log_of(entries)

    def _from_archive(self, game_id: str) -> GameLog | None:
        """Call this after Redis: a game is in the archive before it leaves Redis."""
        cached = self._cache.get(game_id)
        if cached and cached.audited and self._archive.head(game_id) == _head(cached.table):
            return cached
        if not (stored := self._archive.log(game_id)):
            return None
        is_same = cached and stored.head == _head(cached.table)
        log = (
            cached if cached and is_same else game_codec.log_of(archived_log.unpack(stored.entries))
        )
        log.audited = stored.audited or log.audited
        return log

    def _write_if_new(self, game_id: str, commands: Sequence[RedisCommand]) -> bool:
        """Run `commands` if neither Redis nor the archive has a game of this id."""
        stream, condition = keys.stream("game", game_id), archive_marks.if_above_mark(game_id)
        while not streams.write(self._db, stream, b"", [condition, *commands]):
            condition = archive_marks.if_no_move_since_now(self._db, game_id)
            if self._in_redis(game_id) or self._archive.head(game_id):
                return False
        return True

    def _remember(self, log: GameLog) -> None:
        self._cache.put(log.table.id, log, log.table.seq + _TABLE_WEIGHT)


def _head(table: Table) -> bytes:
    return bytes.fromhex(table.hash)


def _derived(
    before: Table | None, events: Sequence[Event], after: Table, schedule: Sequence[Due]
) -> list[RedisCommand]:
    return [
        *due_sets.commands(schedule, to_millis(after.at)),
        *derived.index_game(before, after),
        *derived.add_to_feed(entries_for(before, events, after)),
        *derived.announce_game(after),
    ]
