"""A mailbox of hints that one thread waits on."""

import threading
from contextlib import suppress

_MOST_HINTS = 1000

RECHECK = ""
"""The hint that anything may have changed: a subscription has begun, or hints were dropped."""


class Listener:
    def __init__(self) -> None:
        self._hints: set[str] = set()
        self._woken = threading.Lock()  # a bare lock is the cheapest signal, with or without gevent
        self._woken.acquire()

    def wait(self, seconds: float) -> set[str]:
        """Return the hints that have come since the last call; none if the time ran out."""
        self._woken.acquire(timeout=max(seconds, 0))
        hints = set()
        while self._hints:
            hints.add(self._hints.pop())
        return hints

    def wake(self, hint: str) -> None:
        self._hints.add(hint if len(self._hints) < _MOST_HINTS else RECHECK)
        if self._woken.locked():
            with suppress(RuntimeError):
                self._woken.release()
