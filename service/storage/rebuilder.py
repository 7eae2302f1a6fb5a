"""Rewriting the indexes and the schedule from the logs, and removing entries that have no log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from domain.log.timestamps import to_millis
from domain.table.state import Table
from domain.table.views import summary
from service.errors import ArchiveUnavailable, CorruptLog
from service.storage import archived_log
from service.storage.archive import Archive
from service.storage.clock import Clock
from service.storage.feed_entries import ending_of
from service.storage.ids import is_id
from service.storage.ladder_log import LadderLog
from service.storage.redis import archive_marks, derived, due_sets, game_codec, keys, streams
from service.storage.redis.connection import Database, RedisCommand, pages, scan
from service.storage.tasks import QUEUES, Due, Task

_GAMES_A_BATCH = 200
_NOT_OF_GAMES = b"disputes:", b"account:"


class Rebuilder:
    def __init__(self, db: Database, archive: Archive, clock: Clock) -> None:
        self._db = db
        self._archive = archive
        self._clock = clock

    def stored_ids(self, kind: Literal["game", "ladder", "disputes"]) -> list[str]:
        """Return the ids of all logs of one kind, in the order of `partitions`."""
        found = {key.rpartition(":")[2] for key in scan(self._db, keys.everywhere(kind))}
        return sorted(filter(is_id, found), key=lambda some_id: (keys.partition(some_id), some_id))

    def archived_ids(self) -> Iterator[str]:
        last = ""
        while some := self._archive.ids_after(last, _GAMES_A_BATCH):
            yield from some
            last = some[-1]

    def rewrite_archived(self, games: Iterator[tuple[Table, Sequence[Due]]]) -> None:
        """Replace the entries of archived games, and set the due times that come with them."""
        while batch := list(islice(games, _GAMES_A_BATCH)):
            self._archive.reindex([summary(table) for table, _ in batch])
            schedule = [due for _, dues in batch for due in dues]
            commands = due_sets.commands(schedule, self._clock.ms())
            self._db.batch([command for command in commands if command[0] != "PUBLISH"])
        self._archive.recount()

    def unlist_archived(self, game_id: str) -> None:
        self._archive.unlist([game_id])

    def has_archived(self, game_id: str) -> bool:
        """Say whether the archive is known to have a game. If it is down, it is checked later."""
        try:
            return self._archive.head(game_id) is not None
        except ArchiveUnavailable:
            archive_marks.note_checked(self._db, "")
            return False

    def bring_back(self, game_id: str, head: str) -> None:
        """Swap an archived log for the replaced one that ends in `head`, if there is one."""
        for packed in self._archive.replaced_logs(game_id):
            table = _table_in(game_id, packed)
            if table.hash == head:
                log = archived_log.ArchivedLog(bytes.fromhex(head), None, packed)
                self._archive.put(summary(table), log, self._clock.ms())
                return

    def ids_with_a_clock(self) -> list[str]:
        """Return the ids of the games with a deadline or an expiry, as each unfinished one has."""
        names = (
            name.decode()
            for part in keys.PARTITIONS
            for page in pages(self._db, ("ZSCAN", keys.due(part, "clocks")), "COUNT", 2000)
            for name in page[::2]
        )
        return sorted({Task.named("clocks", name).id for name in names})

    def remove_game(self, table: Table) -> bool:
        """Delete an unfinished game and its entries. Return False if it has moved on since.

        The feed says that it was cancelled, unless the archive has its true ending.
        """
        stream = keys.stream("game", table.id)
        commands: list[RedisCommand] = [("DEL", stream), ("DEL", keys.faults(table.id))]
        for name, key, *_ in derived.index_game(None, table):
            commands.append(("ZREM", key, table.id) if name == "ZADD" else ("DEL", key))
        unscheduled = [Due(Task(queue, "game", table.id), None) for queue in QUEUES]
        commands += due_sets.commands(unscheduled, 0)
        ending = ending_of(self._archived_table(table.id) or table, self._clock.now())
        commands += derived.add_to_feed([ending])
        return streams.write(self._db, stream, bytes.fromhex(table.hash), commands)

    def partitions(self) -> Iterator["Partition"]:
        """Yield the store in parts, as all the indexes of a large one would not fit in memory."""
        for number in keys.PARTITIONS:
            yield Partition(self._db, self._clock, number)

    def _archived_table(self, game_id: str) -> Table | None:
        with suppress(ArchiveUnavailable, CorruptLog):
            if stored := self._archive.log(game_id):
                return _table_in(game_id, stored.entries)
        return None


def _table_in(game_id: str, packed: bytes) -> Table:
    with game_codec.reporting_damage(game_id):
        return game_codec.log_of(archived_log.unpack(packed)).table


class Partition:
    """A part of the store, with the entries that its indexes and its schedule had when read."""

    def __init__(self, db: Database, clock: Clock, number: int) -> None:
        self._db = db
        self._clock = clock
        self._number = number
        self._removals = self._read_entries()

    def holds(self, some_id: str) -> bool:
        return is_id(some_id) and keys.partition(some_id) == self._number

    def rewrite_game(self, table: Table, schedule: Sequence[Due]) -> bool:
        """Replace a game's entries. Return False if the game has moved on from `table`."""
        if earlier := table.created["rematch_of"]:
            self._db.call("SET", keys.rematch(earlier), table.id, "NX")
        commands = derived.index_game(None, table)
        commands += due_sets.commands(schedule, to_millis(table.at))
        if self._replace("game", table.id, bytes.fromhex(table.hash), commands):
            return True
        has_moved = not self._db.call("EXISTS", keys.stream("game", table.id))
        return has_moved and table.result is not None  # it was archived, and needs no entries

    def rewrite_ladder(self, log: LadderLog, schedule: Sequence[Due]) -> bool:
        """Replace a ladder's entries. Return False if the ladder has moved on since its load."""
        commands = derived.index_ladder(log.ladder) + due_sets.commands(schedule, self._clock.ms())
        return self._replace("ladder", log.ladder.id, log.version.hash, commands)

    def remove_orphans(self) -> None:
        """Remove the entries of every id that is neither a game in Redis nor a ladder."""
        for orphan, removals in self._removals.items():
            if not self._db.call("EXISTS", keys.stream("ladder", orphan)):
                streams.write(self._db, keys.stream("game", orphan), b"", removals)

    def _replace(self, kind: str, some_id: str, head: bytes, commands: list[RedisCommand]) -> bool:
        # An entry that stays is not removed first: in a migrating slot, an emptied key moves away.
        kept = {(c[1], str(c[-1]).encode()) for c in commands if c[0] == "ZADD"}
        stale = [removal for removal in self._removals.get(some_id, ()) if removal[1:] not in kept]
        written = streams.write(self._db, keys.stream(kind, some_id), head, commands + stale)
        if written:
            self._removals.pop(some_id, None)
        return written

    def _read_entries(self) -> dict[str, list[RedisCommand]]:
        """Return, by id, the commands that remove it from every index and due set that has it."""
        removals: defaultdict[str, list[RedisCommand]] = defaultdict(list)
        indexes = set(scan(self._db, keys.index(self._number, "*")))
        for key in (*indexes, *(keys.due(self._number, queue) for queue in QUEUES)):
            # In pages: one reply with a whole index would stall the store.
            for page in pages(self._db, ("ZSCAN", key), "COUNT", 2000):
                for member in page[::2]:
                    some_id = member.decode(errors="replace").rpartition(":")[2]
                    if not self.holds(some_id):
                        self._db.call("ZREM", key, member)
                    # Disputes have a log of their own, and saving it rewrites their entries.
                    # An account's task may be for a closing that is about to be recorded.
                    elif not member.startswith(_NOT_OF_GAMES) and ":index:disputed:" not in key:
                        removals[some_id].append(("ZREM", key, member))
        return removals
