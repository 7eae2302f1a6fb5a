"""Doing the work of concurrent requests in one go.

They then share each round trip and fsync, and run the same code one after another, which the
processor's caches favour. `./run bench shortcuts` measures what that gains.
"""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_PATIENCE_SECONDS = 0.05
"""A group waits so long for the one before it, and no longer, so a slow one holds up few others."""


class Gathering(Generic[Item, Result]):
    """The first caller to arrive runs `work` for all who arrive before it can start."""

    def __init__(self, work: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._work = work
        self._forming: tuple[list[Item], Future[Sequence[Result]]] | None = None
        self._joining, self._working = threading.Lock(), threading.Lock()

    def run(self, items: Sequence[Item]) -> Sequence[Result]:
        """Return the results of these items. `work` must give one for each item, in order."""
        with self._joining:
            is_first = self._forming is None
            group, future = self._forming = self._forming or ([], Future())
            start = len(group)
            group += items
        if is_first:
            is_alone = False
            try:
                try:
                    is_alone = self._working.acquire(timeout=_PATIENCE_SECONDS)
                    time.sleep(0)  # under gevent, every request that is ready now joins
                finally:
                    with self._joining:
                        self._forming = None
                future.set_result(self._work(group))
            except BaseException as error:
                future.set_exception(error)
            finally:
                if is_alone:
                    self._working.release()
        return future.result()[start : start + len(items)]
