"""Ladders' logs, and the list of ladders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.ladders.records import Opened, Record
from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary
from service.common.cache import Cache
from service.storage.clock import Clock
from service.storage.ids import is_id
from service.storage.paging import Page
from service.storage.redis import derived, due_sets, indexes, journal, keys, streams
from service.storage.redis.connection import Database
from service.storage.tasks import Due
from service.storage.version import Version

_CACHED_RECORDS = 100_000


@dataclass
class LadderLog:
    """A ladder and the version of its log. Threads share it, and each load brings it up to date."""

    ladder: Ladder
    version: Version


class LadderChange(NamedTuple):
    """New records for a ladder, and the version of its log on which they were decided."""

    log: LadderLog
    version: Version
    records: Sequence[Record]


class LadderRepository:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        self._cache = Cache[str, LadderLog](_CACHED_RECORDS)

    def load(self, ladder_id: str) -> LadderLog | None:
        """Return the ladder as the store has it now, or None if there is no such ladder."""
        if not is_id(ladder_id):
            return None
        log = self._cache.get(ladder_id)
        known = log.version if log else Version(1)
        with journal.reporting_damage(f"ladder {ladder_id}"):
            found = journal.read(self._db, keys.stream("ladder", ladder_id), known.seq)
            if log and (not found or found[0][0] != known):
                # The store was restored from a backup, so the cached log is no longer its history.
                self._cache.drop(ladder_id)
                return self.load(ladder_id)
            if not found:
                return None
            if log is None:
                version, opened = found[0]
                log = LadderLog(Ladder(opened, opened["at"]), version)
            for version, record in found:
                if version.seq > log.version.seq:
                    log.ladder.apply(record, record["at"])
                    log.version = version
        self._cache.put(ladder_id, log, log.version.seq)
        return log

    def create(self, opened: Opened, schedule: Sequence[Due]) -> None:
        """Store a new ladder. Nothing happens if a ladder of that id exists."""
        now, stream = self._clock.now(), keys.stream("ladder", opened["id"])
        commands = derived.index_ladder(Ladder(opened, now))
        commands += due_sets.commands(schedule, self._clock.ms())
        journal.append(self._db, stream, Version(), [opened], now, commands)

    def append(self, change: LadderChange, schedule: Sequence[Due]) -> bool:
        """Store a change. Return False, writing nothing, if the ladder has moved on since."""
        stream, now = keys.stream("ladder", change.log.ladder.id), self._clock.now()
        commands = due_sets.commands(schedule, self._clock.ms())
        return journal.append(self._db, stream, change.version, change.records, now, commands)

    def reindex(self, log: LadderLog, schedule: Sequence[Due] = ()) -> None:
        """Update the ladder's place in lists, and its tasks, unless it has moved on since."""
        now = self._clock.ms()
        commands = derived.index_ladder(log.ladder) + due_sets.commands(schedule, now)
        streams.write(self._db, keys.stream("ladder", log.ladder.id), log.version.hash, commands)

    def records(self, ladder_id: str, after: int, most: int) -> list[dict[str, Any]]:
        """Return the records after seq `after`, each with its `seq` and `at`."""
        found = journal.read(self._db, keys.stream("ladder", ladder_id), after + 1, most)
        return [{"seq": version.seq, **record} for version, record in found]

    def page(self, limit: int, cursor: str | None) -> Page[LadderSummary]:
        """Return one page of all ladders, newest first."""
        return indexes.page(self._db, [keys.LADDER_INDEX], limit, cursor)

    def count_running(self, creator: str) -> int:
        return indexes.count(self._db, keys.player_index("ladders", creator))
