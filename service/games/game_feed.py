"""Following one game as it happens, by a long poll or by a stream of server-sent events.

A listener holds only a seq. All that it sends is read from the log, so a slow one has no backlog.
"""

import threading
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import orjson

from domain.games.interface import Viewer
from service.common.checks import check_seq
from service.common.listener import RECHECK
from service.common.usage import note_work
from service.errors import RequestError
from service.games.queries import GameQueries
from service.games.results import GameAt
from service.players.caller import Caller
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.notifications import Notifications

WAKE_SECONDS = 5.0
"""A feed yields at least this often, so that the edge can check on its caller."""

_EVENTS_A_CHUNK = 200
_CHUNKS_KEPT = 8


class WentBack(Exception):
    """A log that is being followed may have gone back, after a fail-over or a restore."""


def _has_event(log: GameLog, seq: int, digest: str) -> bool:
    """Return whether the log's event of this seq has this hash. If not, the log has gone back."""
    return 0 < seq <= log.table.seq and log.hash_at(seq) == digest


class _SharedLog:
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
            note_work(through - after)
            chunk = self._chunks[key] = b"".join(
                b"id: %d\ndata: %b\n\n" % (event["seq"], orjson.dumps(event))
                for event in log.redacted_events(viewer, after, through)
            )
        return chunk


@dataclass(frozen=True)
class GameFeeds:
    games: GameRepository
    notifications: Notifications
    queries: GameQueries
    _shared: WeakValueDictionary[str, _SharedLog] = field(default_factory=WeakValueDictionary)

    def resume(self, game_id: str, caller: Caller, after: int, digest: str | None) -> GameLog:
        """Open a game for a caller who has its events up to seq `after`, the last with `digest`."""
        log = self.queries.open(game_id, caller)
        if digest is None:
            check_seq("after", after, log.table.seq)
        elif not _has_event(log, after, digest):
            raise RequestError(
                "stale",
                f"the log has no event {after} with that hash, as it has gone back after a "
                "fail-over or a restore; forget its events, and read it again from the start",
            )
        return log

    def moments(
        self, log: GameLog, caller: Caller, seconds: float
    ) -> Generator[GameAt, None, None]:
        """Yield the game now, at each change and every few seconds, for so long."""
        for shared in self._changes(log, caller, seconds):
            yield GameAt(shared.log, shared.log.table)

    def events(self, log: GameLog, caller: Caller, after: int) -> Iterator[bytes]:
        """Yield the game's events from `after` on, as they happen, until it ends.

        They are redacted for the caller, and encoded as server-sent events. The first chunk is
        empty, and so is one every few seconds while nothing happens.
        """
        reconnections = self.notifications.reconnections
        yield b""
        for shared in self._changes(log, caller, float("inf")):
            earlier, log, table = log, shared.log, shared.log.table
            # A log only grows, so one that has gone back is a new object.
            may_differ = after > 0 and log is not earlier
            went_back = may_differ and not _has_event(log, after, earlier.hash_at(after))
            if went_back or self.notifications.reconnections != reconnections:
                raise WentBack
            if after >= table.seq:
                yield b""
            while after < table.seq:
                through = min(after + _EVENTS_A_CHUNK, table.seq)
                yield shared.chunk(log, caller.seat_in(table), after, through)
                after = through
            if table.result:
                return

    def _changes(self, log: GameLog, caller: Caller, seconds: float) -> Iterator[_SharedLog]:
        """Yield the shared log whenever it may have changed, while the caller may see it."""
        game_id, until = log.table.id, time.monotonic() + seconds
        shared = self._shared.setdefault(game_id, _SharedLog(self.games, log))
        with self.notifications.game_changes(game_id) as listener:
            shared.catch_up(set(), time.monotonic())
            while not self.notifications.closed:
                self.queries.visit(shared.log, caller)
                yield shared
                if (began := time.monotonic()) >= until:
                    return
                hints = listener.wait(min(WAKE_SECONDS, until - began))
                shared.catch_up(hints, time.monotonic() if RECHECK in hints else began)
