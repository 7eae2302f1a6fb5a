"""Spreading connections over a node's web processes.

The processes share one listening socket, and the one that has just run nearly always accepts first.
Connections are kept alive, so one process would then do most of the work while the others idle.
"""

import mmap
import time
from collections.abc import Iterable
from typing import Any

from gevent.server import StreamServer

_ABSENT = 2**30
_TOLERANCE = 1.5
"""A process may have so many times the fewest. Connections that come together often share a game,
which costs less in one process."""
_PATIENCE_SECONDS = 0.003
"""How long a connection is left for a process that has fewer."""
_IMPATIENT_SECONDS = 0.1
"""After waiting in vain, a process accepts every connection for this long."""


class ConnectionCounts:
    """Each web process's open connections, in memory that they share. Make it before they fork."""

    def __init__(self, processes: int) -> None:
        self._counts = memoryview(mmap.mmap(-1, 4 * processes)).cast("i")
        for slot in range(processes):
            self.report(slot, None)

    def free_slot(self, taken: Iterable[int]) -> int:
        """Return a slot for a new process. One more than was planned for shares the first."""
        return min(set(range(len(self._counts))).difference(taken), default=0)

    def report(self, slot: int, count: int | None) -> None:
        """Set a process's count. None says that it accepts no connections."""
        self._counts[slot] = _ABSENT if count is None else count

    def fewest(self) -> int:
        return min(self._counts)


class BalancedServer(StreamServer):  # type: ignore[misc]
    """A server that briefly leaves a new connection to a process that has far fewer."""

    max_accept = 1

    def __init__(self, *args: Any, counts: ConnectionCounts, slot: int, **options: Any) -> None:
        super().__init__(*args, **options)
        self._counts, self._slot, self._open = counts, slot, 0
        self._waiting_since = self._asked_at = self._impatient_until = 0.0
        counts.report(slot, 0)

    def do_read(self) -> Any:
        """Accept a connection, or return None. gevent calls this again for as long as one waits."""
        if self._open > self._counts.fewest() * _TOLERANCE and self._should_wait():
            return None
        if accepted := super().do_read():
            self._add(1)
        return accepted

    def do_close(self, *args: Any) -> None:
        self._add(-1)
        super().do_close(*args)

    def _should_wait(self) -> bool:
        """Say whether to go on waiting. A gap between calls means that a new connection waits."""
        now = time.monotonic()
        if now < self._impatient_until:
            return False
        if now - self._asked_at > _PATIENCE_SECONDS:
            self._waiting_since = now
        self._asked_at = now
        if now - self._waiting_since > _PATIENCE_SECONDS:
            self._impatient_until = now + _IMPATIENT_SECONDS
            return False
        return True

    def _add(self, connections: int) -> None:
        self._open += connections
        self._counts.report(self._slot, self._open)
