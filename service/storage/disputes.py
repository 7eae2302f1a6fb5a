"""Disputes. Each game's disputes have a log of their own, so its own log is never touched.

The notes of a game's late moves are records of that log too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from service.errors import CorruptLog
from service.storage.clock import Clock
from service.storage.feed_entries import StoredEntry
from service.storage.ids import is_id
from service.storage.optimistic import load_decide_append
from service.storage.redis import derived, due_sets, indexes, journal, keys
from service.storage.redis.connection import Database
from service.storage.tasks import Due, Task
from service.storage.version import Version

DisputeRecord = dict[str, Any]

_IDS_A_READ = 100


@dataclass
class DisputeLog:
    """One game's disputes: its `filed` and `closed` records by dispute id, and any new ones."""

    game_id: str
    version: Version = field(default_factory=Version)
    filed: dict[str, DisputeRecord] = field(default_factory=dict)
    closed: dict[str, DisputeRecord] = field(default_factory=dict)
    late: dict[tuple[int, int], Any] = field(default_factory=dict)  # notes, by seat and step
    unsaved: list[DisputeRecord] = field(default_factory=list)
    for_feed: list[StoredEntry] = field(default_factory=list)  # stored with the unsaved records

    def add(self, record: DisputeRecord) -> None:
        """Add a record, which `DisputeRepository.save` then stores."""
        self.apply(record)
        self.unsaved.append(record)

    def apply(self, record: DisputeRecord) -> None:
        if record["type"] == "late":
            self.late[record["note"]["seat"], record["note"]["step"]] = record["note"]
        else:
            (self.filed if record["type"] == "filed" else self.closed)[record["id"]] = record

    @property
    def any_upheld(self) -> bool:
        return any(record["status"] == "upheld" for record in self.closed.values())


class DisputeRepository:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    def load(self, game_id: str) -> DisputeLog:
        """Return a game's disputes. The log is empty if it has none."""
        log = DisputeLog(game_id)
        if is_id(game_id):
            with journal.reporting_damage(f"disputes over game {game_id}"):
                for version, record in journal.read(self._db, keys.stream("disputes", game_id)):
                    log.version = version
                    log.apply(record)
        return log

    def update(self, game_id: str, decide: Callable[[DisputeLog], DisputeRecord | None]) -> None:
        """Append the record that `decide` gives, if any. It may be called again, on a newer log."""

        def add_record(log: DisputeLog) -> DisputeLog:
            if record := decide(log):
                log.add(record)
            return log

        def save(log: DisputeLog) -> bool:
            return not log.unsaved or self.save(log)

        load_decide_append(lambda: self.load(game_id), add_record, save, "this game's disputes")

    def save(self, log: DisputeLog, *, is_told: bool = False) -> bool:
        """Store the new records and index the game. Return False if the log has moved on since.

        Until it `is_told`, a task is due to tell the game's ladder of the rulings.
        """
        at = self._clock.ms() if log.closed and not is_told else None
        schedule = [Due(Task("ladders", "disputes", log.game_id), at)]
        names = {keys.DISPUTED_INDEX} if log.filed else set()
        names |= {keys.filer_index(record["name"]) for record in log.filed.values()}
        if len(log.filed) > len(log.closed):
            names.add(keys.OPEN_DISPUTES_INDEX)
        commands = indexes.move(log.game_id, {keys.OPEN_DISPUTES_INDEX} - names, names)
        commands += due_sets.commands(schedule, self._clock.ms())
        commands += derived.add_to_feed(log.for_feed)
        if any(not entry.game["result"] for entry in log.for_feed):
            commands.append(derived.if_unfinished(log.game_id))  # or its summary would be old
        stream, now = keys.stream("disputes", log.game_id), self._clock.now()
        return journal.append(self._db, stream, log.version, log.unsaved, now, commands)

    def upheld(self, game_ids: Sequence[str]) -> set[str]:
        """Return those of `game_ids` that have an upheld dispute."""
        if not game_ids:
            return set()
        found = self._db.batch([("EXISTS", keys.stream("disputes", each)) for each in game_ids])
        upheld = set()
        for game_id in compress(game_ids, found):
            with suppress(CorruptLog):  # one damaged log must not break a whole list
                if self.load(game_id).any_upheld:
                    upheld.add(game_id)
        return upheld

    def disputed_games(self, *, only_open: bool) -> list[str]:
        """Return the ids of the games that have disputes, newest first."""
        name = keys.OPEN_DISPUTES_INDEX if only_open else keys.DISPUTED_INDEX
        return indexes.newest(self._db, [name], indexes.count(self._db, name))

    def games_disputed_by(self, name: str, newest: str | None) -> Iterator[str]:
        """Yield the ids of the games that a player has disputed, from `newest` back."""
        before = newest and f"{newest}0"  # just after `newest`
        while ids := indexes.newest(self._db, [keys.filer_index(name)], _IDS_A_READ, before):
            yield from ids
            before = ids[-1]
