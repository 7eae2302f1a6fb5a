"""Following games as they happen: long polls and streams.

A listener holds only a seq. All it sends is read from the log, so a slow one builds no backlog.
"""

import threading
import time
from collections.abc import Iterator
from typing import Any

import orjson

from domain.games.interface import Viewer
from service.store import keys
from service.store.game_log import GameLog
from service.store.hub import LOOK
from service.tables.access import Visitor, admit, check_token, open_game
from service.tables.viewing import check_seq, picture
from service.wiring import Service

HEARTBEAT_SECONDS = 5.0
HEARTBEAT = b": heartbeat\n\n"

_EVENTS_A_CHUNK = 200
_CHUNKS_KEPT = 8


class Feed:
    """What one process's listeners to one game share, so that they read and encode it once."""

    def __init__(self, service: Service, log: GameLog) -> None:
        self.log = log
        self._service = service
        self._read_at = 0.0
        self._reading = threading.Lock()
        self._chunks: dict[tuple[Viewer, int, int], bytes] = {}

    def catch_up(self, hints: set[bytes], since: float) -> None:
        """Read the store, unless the hinted events are here or another listener has just read.

        `since` is how recent a read must be to count when no hint names a seq.
        """
        seq = max(map(int, hints)) if hints and LOOK not in hints else None
        if self._is_behind(seq, since):
            with self._reading:
                if self._is_behind(seq, since):
                    began, game_id = time.monotonic(), self.log.table.id
                    self.log = self._service.games.load(game_id) or self.log
                    self._read_at = began

    def _is_behind(self, seq: int | None, since: float) -> bool:
        return self._read_at < since if seq is None else self.log.table.seq < seq

    def chunk(self, log: GameLog, viewer: Viewer, after: int, through: int) -> bytes:
        key = viewer, after, through
        if (chunk := self._chunks.get(key)) is None:
            if len(self._chunks) >= _CHUNKS_KEPT:
                self._chunks.clear()
            chunk = self._chunks[key] = b"".join(
                b"id: %d\ndata: %b\n\n" % (event["seq"], orjson.dumps(event))
                for event in log.seen_by(viewer, after, through)
            )
        return chunk


def _changes(service: Service, log: GameLog, until: float | None = None) -> Iterator[Feed]:
    """The feed: now, at each change, and at least once a heartbeat, until the service stops."""
    game_id = log.table.id
    feed = service.feeds.setdefault(game_id, Feed(service, log))
    with service.hub.listen(keys.game_channel(game_id)) as listener:
        feed.catch_up(set(), time.monotonic())
        while not service.hub.closed:
            yield feed
            began = time.monotonic()
            hints = listener.wait(min(HEARTBEAT_SECONDS, (until or began + 60) - began))
            feed.catch_up(hints, time.monotonic() if LOOK in hints else began)


def long_poll(
    service: Service, log: GameLog, visitor: Visitor, after: int, seconds: float
) -> dict[str, Any]:
    until = time.monotonic() + seconds
    for feed in _changes(service, log, until):
        check_token(service, visitor)
        log = admit(feed.log, visitor)
        if log.table.seq > after or time.monotonic() >= until:
            break
    return picture(service, log, log.table, visitor)


def open_after(service: Service, game_id: str, visitor: Visitor, after: int) -> GameLog:
    log = open_game(service, game_id, visitor)
    check_seq("after", after, log.table.seq)
    return log


def game_stream(service: Service, log: GameLog, visitor: Visitor, after: int) -> Iterator[bytes]:
    yield HEARTBEAT
    wrote_at = time.monotonic()
    for feed in _changes(service, log):
        check_token(service, visitor)
        log = admit(feed.log, visitor)
        table = log.table
        while after < table.seq:
            through = min(after + _EVENTS_A_CHUNK, table.seq)
            yield feed.chunk(log, visitor.viewer(table), after, through)
            after, wrote_at = through, time.monotonic()
        if table.result:
            return
        if time.monotonic() - wrote_at > HEARTBEAT_SECONDS / 2:
            yield HEARTBEAT
            wrote_at = time.monotonic()
