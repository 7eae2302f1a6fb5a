"""Ladders' logs, and the list of ladders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict, cast

import orjson

from domain.errors import TooNew
from domain.ladders.records import BESIDE_THE_LOG, Opened, Record
from domain.ladders.state import Ladder
from domain.ladders.terms import OPTIONAL_TERMS
from domain.ladders.views import LadderSummary
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import LOG_VERSION
from roost.evidence.protocol.merkle import MerkleTree
from service.common.cache import Cache
from service.common.offload import with_pauses
from service.storage.clock import Clock
from service.storage.counters import Budget
from service.storage.ids import is_id
from service.storage.redis import derived, due_sets, indexes, journal, keys, store_format, streams
from service.storage.redis.connection import Database, RedisCommand
from service.storage.tasks import Due
from service.storage.version import Version

_IDS_A_READ = 100
_CACHED_RECORDS = 100_000
_HEAVIEST_LADDER = 20_000
"""No ladder weighs more in the cache, or two long ones would keep evicting each other."""


class LadderSecrets(TypedDict, total=False):
    """What is stored beside a ladder's log, because the log is public."""

    code_digest: str
    budget: Budget  # what its house-bot games are charged to


@dataclass
class LadderLog:
    """A ladder, with its log's version and tree. Threads share it, and each load updates it."""

    ladder: Ladder
    version: Version
    tree: MerkleTree = field(default_factory=MerkleTree)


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
                if opened.get("log_version", 1) > LOG_VERSION:
                    raise TooNew(f"version {opened['log_version']} of its ladder's log")
                log = LadderLog(Ladder(opened, opened["at"]), version)
            _catch_up(log, found)
        self._cache.put(ladder_id, log, min(log.version.seq, _HEAVIEST_LADDER))
        return log

    def create(self, opened: Opened, secrets: LadderSecrets, schedule: Sequence[Due]) -> None:
        """Store a new ladder. Nothing happens if a ladder of that id exists."""
        now, stream = self._clock.now(), keys.stream("ladder", opened["id"])
        commands = derived.index_ladder(Ladder(opened, now)) + _store_secrets(opened["id"], secrets)
        commands += due_sets.commands(schedule, self._clock.ms())
        if opened.get("signed_entries"):
            store_format.raise_to(self._db, store_format.SIGNED_ENTRIES)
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
        found = journal.read(self._db, keys.stream("ladder", ladder_id), after + 1, most)
        return [_as_served(version, record) for version, record in found]

    def evidence(self, ladder_id: str, after: int, most: int) -> list[dict[str, Any]]:
        """Return the evidence beside those of the same records that have any."""
        found = journal.read(self._db, keys.stream("ladder", ladder_id), after + 1, most)
        return [
            {"seq": version.seq, name: record[name]}
            for version, record in found
            for name in BESIDE_THE_LOG
            if name in record
        ]

    def secrets(self, ladder_id: str) -> LadderSecrets:
        found = self._db.call("HGETALL", keys.ladder_secrets(ladder_id))
        pairs = zip(found[::2], found[1::2], strict=True)
        return cast(LadderSecrets, {name.decode(): orjson.loads(value) for name, value in pairs})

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


def _catch_up(log: LadderLog, found: Sequence[tuple[Version, Any]]) -> None:
    """Apply the records that are new. Other requests run in between, and may apply some too."""
    for version, record in with_pauses(found):
        if version.seq > log.version.seq:
            log.ladder.apply(record, record["at"])
            log.version = version
        if version.seq > log.tree.size:
            log.tree.append(canonical(_as_served(version, record)))


def _as_served(version: Version, record: dict[str, Any]) -> dict[str, Any]:
    """Checkpoints sign exactly this, so it must never change for a record that is stored."""
    return {"seq": version.seq} | {k: v for k, v in record.items() if k not in BESIDE_THE_LOG}


def _store_secrets(ladder_id: str, secrets: LadderSecrets | None) -> list[RedisCommand]:
    key = keys.ladder_secrets(ladder_id)
    return [("HSET", key, name, orjson.dumps(value)) for name, value in (secrets or {}).items()]


def _completed(summary: dict[str, Any]) -> LadderSummary:
    """Add the fields that are missing from a summary that release 1.0 stored."""
    phase = "playing" if summary["status"] == "running" else "over"
    added = {**OPTIONAL_TERMS, "phase": phase, "bots_rest_until": None}
    return cast(LadderSummary, {**added, **summary})
