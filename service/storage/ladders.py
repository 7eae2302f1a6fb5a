"""Ladders' logs, and the list of ladders."""

import threading
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypedDict, cast
from weakref import WeakValueDictionary

import orjson

from domain.ladders.records import BESIDE_THE_LOG, Opened, Record
from domain.ladders.state import Forgotten, Ladder
from domain.ladders.terms import OPTIONAL_TERMS
from domain.ladders.views import LadderSummary
from domain.log.timestamps import Timestamp
from roost.evidence.protocol.merkle import MerkleTree
from service.common.cache import Cache
from service.storage.clock import Clock
from service.storage.counters import Budget
from service.storage.ids import is_id
from service.storage.ladder_log import GAMES_KEPT, LadderLog, StoredRecord, as_served, leaf_of
from service.storage.ladder_summaries import LadderSummaries
from service.storage.redis import derived, due_sets, indexes, journal, keys, store_format, streams
from service.storage.redis.connection import Database, RedisCommand
from service.storage.tasks import Due
from service.storage.version import Version

_IDS_A_READ = 100
_RECORDS_A_READ = 2000
_CACHED_KILOBYTES = 200_000
_HEAVIEST_LADDER = 20_000
"""No ladder weighs more in the cache, or two long ones would keep evicting each other."""


class LadderSecrets(TypedDict, total=False):
    """What is stored beside a ladder's log, because the log is public."""

    code_digest: str
    invitation_key: str  # from which each name's invitation is made
    student_ids: dict[str, str]  # by the `player_id` of a name as it was first listed
    budget: Budget  # what its house-bot games are charged to


class LadderChange(NamedTuple):
    """New records for a ladder, and the version of its log on which they were decided."""

    log: LadderLog
    version: Version
    records: Sequence[Record]
    secrets: LadderSecrets | None = None


class LadderRepository:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        self._summaries = LadderSummaries(db)
        self._cache = Cache[str, LadderLog](_CACHED_KILOBYTES)
        self._first_loads = WeakValueDictionary[str, threading.Lock]()
        self._folding_history = threading.Lock()
        self._histories = WeakValueDictionary[tuple[str, Version, Timestamp | None], LadderLog]()

    def load(self, ladder_id: str) -> LadderLog | None:
        """Return the ladder as the store has it now, or None if there is no such ladder.

        A long one has forgotten most of its ended games.
        """
        if not is_id(ladder_id):
            return None
        with journal.reporting_damage(f"ladder {ladder_id}"):
            cached = self._cache.get(ladder_id)
            if log := self._caught_up(cached):
                return self._keep(log)
            with self._first_loads.setdefault(ladder_id, threading.Lock()):
                if (newer := self._cache.get(ladder_id)) is not cached:
                    log = self._caught_up(newer)  # another request has just loaded it
                if log := log or self._caught_up(self._summaries.load(ladder_id)):
                    return self._keep(log)
                log = self._fold(ladder_id)
                return log and self._keep(log, replaces_summary=True)

    def history(self, ladder_id: str, until: Timestamp | None = None) -> LadderLog | None:
        """Return the ladder with every game, as it is or as it was. This may read its whole log."""
        log = self.load(ladder_id)
        if not log or (log.ladder.is_whole and not until):
            return log
        # One at a time, as each takes much memory. Requests that wait for the same one share it.
        key = ladder_id, log.version, until
        with self._folding_history, journal.reporting_damage(f"ladder {ladder_id}"):
            if whole := self._histories.get(key) or self._fold(ladder_id, until):
                self._histories[key] = whole
            return whole

    def summarise_again(self, ladder_id: str) -> None:
        """Replace a ladder's summary with one that is made from its whole log."""
        self._summaries.remove(ladder_id)
        self._cache.drop(ladder_id)
        self.load(ladder_id)

    def tree(self, log: LadderLog) -> MerkleTree:
        """Return a ladder's tree, able to give any proof."""
        ladder_id = log.ladder.id
        return log.tree.reading(lambda start, n: map(leaf_of, self._read(ladder_id, start + 1, n)))

    def _fold(self, ladder_id: str, until: Timestamp | None = None) -> LadderLog | None:
        first = self._read(ladder_id, 1, 1)
        return self._caught_up(LadderLog.opened_by(first[0]), until) if first else None

    def _caught_up(self, log: LadderLog | None, until: Timestamp | None = None) -> LadderLog | None:
        """Apply the records that are new. Return None if the log must be folded again.

        That is so after a restore from a backup, and when a record changes a forgotten game.
        """
        while log:
            known = log.version
            found = self._read(log.ladder.id, known.seq, _RECORDS_A_READ)
            if not found or found[0][0] != known:
                return None
            new = list(takewhile(lambda it: not until or it[1]["at"] <= until, found[1:]))
            try:
                log.extend(new)
            except Forgotten:
                return None
            if len(new) < _RECORDS_A_READ - 1:
                break
        return log

    def _keep(self, log: LadderLog, *, replaces_summary: bool = False) -> LadderLog:
        with log.lock:
            if len(log.ladder.endings) >= GAMES_KEPT:
                log.forget_ended_games()
                if replaces_summary or self._summaries.is_behind(log):
                    self._summaries.save(log)
        self._cache.put(log.ladder.id, log, min(log.kilobytes() + 1, _HEAVIEST_LADDER))
        return log

    def _read(self, ladder_id: str, first: int, most: int) -> list[StoredRecord]:
        return journal.read(self._db, keys.stream("ladder", ladder_id), first, most)

    def create(self, opened: Opened, secrets: LadderSecrets, schedule: Sequence[Due]) -> None:
        """Store a new ladder. Nothing happens if a ladder of that id exists."""
        now, stream = self._clock.now(), keys.stream("ladder", opened["id"])
        commands = derived.index_ladder(Ladder(opened, now)) + _store_secrets(opened["id"], secrets)
        commands += due_sets.commands(schedule, self._clock.ms())
        if "log_version" in opened or "too_new" in opened:
            store_format.raise_to(self._db, store_format.NEWER_TERMS)
        store_format.allow_bots(self._db, opened["bots"])
        journal.append(self._db, stream, Version(), [opened], now, commands)

    def append(self, change: LadderChange, schedule: Sequence[Due]) -> bool:
        """Store a change. Return False, writing nothing, if the ladder has moved on since."""
        stream, now = keys.stream("ladder", change.log.ladder.id), self._clock.now()
        commands = due_sets.commands(schedule, self._clock.ms())
        commands += _store_secrets(change.log.ladder.id, change.secrets)
        if any(record.get("statement") for record in change.records):
            store_format.raise_to(self._db, store_format.SIGNED_ENTRIES)
        for record in change.records:
            if record["type"] == "changed":
                store_format.allow_bots(self._db, record["terms"].get("bots", ()))
        return journal.append(
            self._db, stream, change.version, change.records, now, commands, BESIDE_THE_LOG
        )

    def reindex(self, log: LadderLog, schedule: Sequence[Due] = ()) -> None:
        """Update the ladder's place in lists, and its tasks, unless it has moved on since."""
        now = self._clock.ms()
        commands = derived.index_ladder(log.ladder) + due_sets.commands(schedule, now)
        streams.write(self._db, keys.stream("ladder", log.ladder.id), log.version.hash, commands)

    def records(self, ladder_id: str, after: int, most: int) -> list[dict[str, Any]]:
        """Return the records after seq `after`, each with its `seq` and `at`."""
        return list(map(as_served, self._read(ladder_id, after + 1, most)))

    def evidence(self, ladder_id: str, after: int, most: int) -> list[dict[str, Any]]:
        """Return the evidence beside those of the same records that have any."""
        return [
            {"seq": version.seq, name: record[name]}
            for version, record in self._read(ladder_id, after + 1, most)
            for name in BESIDE_THE_LOG
            if name in record
        ]

    def secrets(self, ladder_id: str) -> LadderSecrets:
        found = self._db.call("HGETALL", keys.ladder_secrets(ladder_id))
        pairs = zip(found[::2], found[1::2], strict=True)
        return cast(LadderSecrets, {name.decode(): orjson.loads(value) for name, value in pairs})

    def set_secrets(self, ladder_id: str, secrets: LadderSecrets) -> None:
        self._db.batch(_store_secrets(ladder_id, secrets))

    def listed(self, before: str | None, creator: str | None) -> Iterator[LadderSummary]:
        """Yield the public ladders, or all those of one creator, from the id `before` back."""
        names = [keys.LADDER_INDEX]
        if creator is not None:
            names = [keys.player_index(role, creator) for role in ("ladders", "past-ladders")]
        while ids := indexes.newest(self._db, names, _IDS_A_READ, before):
            yield from self.summaries(ids)
            before = ids[-1]

    def summaries(self, ladder_ids: Sequence[str]) -> list[LadderSummary]:
        return list(map(_completed, indexes.summaries(self._db, ladder_ids)))

    def count_running(self, creator: str) -> int:
        return indexes.count(self._db, keys.player_index("ladders", creator))


def _store_secrets(ladder_id: str, secrets: LadderSecrets | None) -> list[RedisCommand]:
    key = keys.ladder_secrets(ladder_id)
    return [("HSET", key, name, orjson.dumps(value)) for name, value in (secrets or {}).items()]


def _completed(summary: dict[str, Any]) -> LadderSummary:
    """Add the fields that are missing from a summary that release 1.0 stored."""
    phase = "playing" if summary["status"] == "running" else "over"
    added = {**OPTIONAL_TERMS, "phase": phase, "bots_rest_until": None}
    return cast(LadderSummary, {**added, **summary})
