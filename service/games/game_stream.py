"""Following one game as it happens, by a long poll or by a stream of server-sent events.

A listener holds only a seq. All that it sends is read from the log, so a slow one has no backlog.
"""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import orjson

from domain.games.interface import Viewer
from service.common.listener import RECHECK
from service.common.usage import costly
from service.errors import RequestError
from service.games.access import require_access
from service.games.open_tables import OpenTables
from service.games.queries import GameQueries
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.notifications import Notifications

KEEP_ALIVE_SECONDS = 5.0
KEEP_ALIVE = b": heartbeat\n\n"
RESET = b"event: reset\n\n"
"""The last message of a stream whose log may have gone back, after a fail-over or a restore.

It has no data, so a client that does not know it sees only that the stream ends.
"""

_EVENTS_A_CHUNK = 200
_CHUNKS_KEPT = 8


def has_event(log: GameLog, seq: int, digest: str) -> bool:
    """Return whether the log's event of this seq has this hash. If not, the log has gone back."""
    return 0 < seq <= log.table.seq and log.hash_at(seq) == digest


class Feed:
    """What a process's listeners to one game share, so that it is read and encoded only once."""

    def __init__(self, games: GameRepository, log: GameLog) -> None:
        self.log = log
        self._games = games
        self._read_at = 0.0
        self._reading = threading.Lock()
        self._chunks: dict[tuple[Viewer, int, str], bytes] = {}

    def catch_up(self, hints: set[str], since: float) -> None:
        """Read the store, unless the hinted events are here or another listener has just read.

        `since` is how recent a read must be to count when no hint names a seq.
        """
        seq = max(map(int, hints)) if hints and RECHECK not in hints else None
        if self._is_behind(seq, since):
            with self._reading:
                if self._is_behind(seq, since):
                    began = time.monotonic()
                    log = self._games.load(self.log.table.id)
                    if log is None:
                        raise RequestError("not_found", "the store no longer has this game")
                    self.log, self._read_at = log, began

    def _is_behind(self, seq: int | None, since: float) -> bool:
        return self._read_at < since if seq is None else self.log.table.seq < seq

    def chunk(self, log: GameLog, viewer: Viewer, after: int, through: int) -> bytes:
        """Return these events as a viewer's stream sends them."""
        key = viewer, after, log.hash_at(through)
        if (chunk := self._chunks.get(key)) is None:
            if len(self._chunks) >= _CHUNKS_KEPT:
                self._chunks.clear()
            chunk = self._chunks[key] = b"".join(
                b"id: %d\ndata: %b\n\n" % (event["seq"], orjson.dumps(event))
                for event in log.redacted_events(viewer, after, through)
            )
        return chunk


@dataclass(frozen=True)
class GameStreams:
    games: GameRepository
    notifications: Notifications
    queries: GameQueries
    accounts: Accounts
    open_tables: OpenTables
    check_not_hidden: Callable[[str, Caller], None]
    _feeds: WeakValueDictionary[str, Feed] = field(default_factory=WeakValueDictionary)

    def resume(self, game_id: str, caller: Caller, after: int, digest: str | None) -> GameLog:
        """Open a game for a caller who has its events up to seq `after`, the last with `digest`."""
        if digest is None:
            return self.queries.open_after(game_id, caller, after)
        log = self.queries.open(game_id, caller)
        if not has_event(log, after, digest):
            raise RequestError(
                "stale",
                f"the log has no event {after} with that hash, as it has gone back after a "
                "fail-over or a restore; forget its events, and read it again from the start",
            )
        return log

    def long_poll(
        self, log: GameLog, caller: Caller, after: int, seconds: float, has_left: Callable[[], bool]
    ) -> dict[str, Any]:
        """Return a snapshot as soon as the game is no longer at `after`, or after `seconds`.

        Every few seconds it asks whether the caller `has_left`, and then it stops waiting too.
        """
        until, seen = time.monotonic() + seconds, log.hash_at(after)
        for feed in self._changes(log, until):
            log = self._still_open(feed, caller)
            self.open_tables.note_visit(log.table, caller)
            if log.table.hash != seen or time.monotonic() >= until or has_left():
                break
        return self.queries.snapshot_for(caller, log, log.table)

    def stream(self, log: GameLog, caller: Caller, after: int) -> Iterator[bytes]:
        """Yield the game's events from `after` on, as they happen, until it ends."""
        reconnections = self.notifications.reconnections
        yield KEEP_ALIVE
        wrote_at = time.monotonic()
        for feed in self._changes(log):
            earlier, log = log, self._still_open(feed, caller)
            # A log only grows, so one that has gone back is a new object.
            may_differ = after > 0 and log is not earlier
            went_back = may_differ and not has_event(log, after, earlier.hash_at(after))
            if went_back or self.notifications.reconnections != reconnections:
                yield RESET
                return
            table = log.table
            self.open_tables.note_visit(table, caller)
            while after < table.seq:
                through = min(after + _EVENTS_A_CHUNK, table.seq)
                with costly(table.seq - after):
                    chunk = feed.chunk(log, caller.seat_in(table), after, through)
                yield chunk
                after, wrote_at = through, time.monotonic()
            if table.result:
                return
            if time.monotonic() - wrote_at > KEEP_ALIVE_SECONDS / 2:
                yield KEEP_ALIVE
                wrote_at = time.monotonic()

    def _still_open(self, feed: Feed, caller: Caller) -> GameLog:
        """Return the feed's log, unless the caller has lost the right to follow it."""
        self.accounts.check_again(caller)
        self.check_not_hidden(feed.log.table.id, caller)
        return require_access(feed.log, caller)

    def _changes(self, log: GameLog, until: float | None = None) -> Iterator[Feed]:
        """Yield the feed now, at each change and every few seconds, until the process stops."""
        game_id = log.table.id
        feed = self._feeds.setdefault(game_id, Feed(self.games, log))
        with self.notifications.game_changes(game_id) as listener:
            feed.catch_up(set(), time.monotonic())
            while not self.notifications.closed:
                yield feed
                began = time.monotonic()
                hints = listener.wait(min(KEEP_ALIVE_SECONDS, (until or began + 60) - began))
                feed.catch_up(hints, time.monotonic() if RECHECK in hints else began)
