"""Failing at once while a store hangs, so that callers do not each wait for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SLOW_SECONDS = 1.0
_PAUSE_SECONDS = 1.0


class CircuitBreaker:
    """Once an attempt has failed slowly, only one at a time is let through, after a pause.

    A slow failure does not count if another attempt succeeded meanwhile: the store is then alive.
    """

    def __init__(self, refusal: Callable[[], Exception]) -> None:
        self._refusal = refusal
        self._retry_at: float | None = None  # None while the store answers
        self._answered_at = 0.0

    @contextmanager
    def attempt(self) -> Iterator[None]:
        began = time.monotonic()
        if self._retry_at is not None:
            if began < self._retry_at:
                raise self._refusal()
            self._retry_at = float("inf")
        try:
            yield
        except BaseException:
            now = time.monotonic()
            hangs = now - began >= _SLOW_SECONDS and self._answered_at < began
            self._retry_at = now + _PAUSE_SECONDS if hangs else None
            raise
        self._retry_at, self._answered_at = None, time.monotonic()
