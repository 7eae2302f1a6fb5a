"""Spreading connections over a node's web processes.

The processes share one listening socket, and the one that has just run nearly always accepts first.
Connections are kept alive, so one process would then do most of the work while the others idle.
"""

import mmap
import time
from collections.abc import Iterable
from typing import Any

import gevent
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
        for index in range(processes):
            self.report(index, None)

    def free_index(self, taken: Iterable[int]) -> int:
        """Return an index for a new process. One more than was planned for shares the first."""
        return min(set(range(len(self._counts))).difference(taken), default=0)

    def report(self, index: int, count: int | None) -> None:
        """Set a process's count. None says that it accepts no connections."""
        self._counts[index] = _ABSENT if count is None else count

    def fewest(self) -> int:
        return min(self._counts)


class BalancedServer(StreamServer):  # type: ignore[misc]
    """A server that briefly leaves a new connection to a process that has far fewer.

    Leaving a connection starts a timer that nothing restarts or cancels. So the wait always ends,
    however slow this process's loop is, and whatever the other processes do.
    """

    max_accept = 1

    def __init__(self, *args: Any, counts: ConnectionCounts, index: int, **options: Any) -> None:
        super().__init__(*args, **options)
        self._counts, self._index, self._open = counts, index, 0
        self._is_waiting, self._impatient_until = False, 0.0
        counts.report(index, 0)

    def do_read(self) -> Any:
        """Accept a connection, or return None. gevent calls this again for as long as one waits."""
        has_too_many = self._open > self._counts.fewest() * _TOLERANCE
        if not has_too_many or time.monotonic() < self._impatient_until:
            return self._accept()
        if not self._is_waiting:
            self._is_waiting = True
            gevent.spawn_later(_PATIENCE_SECONDS, self._stop_waiting)
        return None

    def do_close(self, *args: Any) -> None:
        self._add(-1)
        super().do_close(*args)

    def _stop_waiting(self) -> None:
        """Accept a connection that no other process has taken, if there is one."""
        self._is_waiting = False
        if self.started and not self.full() and (accepted := self._accept()):
            self._impatient_until = time.monotonic() + _IMPATIENT_SECONDS
            self.do_handle(*accepted)

    def _accept(self) -> Any:
        if accepted := super().do_read():
            self._add(1)
        return accepted

    def _add(self, connections: int) -> None:
        self._open += connections
        self._counts.report(self._index, self._open)
