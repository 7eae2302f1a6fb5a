"""Waiting for a library that blocks, for a bounded time and without freezing gevent's loop."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from service.common.stopwatch import note_thread_seconds

T = TypeVar("T")


def is_under_gevent() -> bool:
    """Say whether gevent has patched this process. This does not import gevent."""
    monkey = sys.modules.get("gevent.monkey")
    return bool(monkey and monkey.is_module_patched("socket"))


class BlockingCalls:
    """A few real threads. They are its own, so calls that hang hold up no other kind of work.

    Under gevent, what they run must share no `threading` lock with another thread, and an import
    takes one. Such a lock is gevent's, and a real thread that waits for it may never be woken.
    """

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool: ThreadPool | None = None
        self._starting = threading.Lock()
        self._gevent_pool: Any = None
        if is_under_gevent():
            import gevent.resolver.thread  # or the threads would import it at once, to find a host
            import gevent.threadpool

            self._gevent_pool = gevent.threadpool.ThreadPool(threads)

    def run(self, work: Callable[[], T], seconds: float | None = None) -> T:
        """Return what `work` gives. After `seconds`, raise `TimeoutError`; it may still go on."""
        if self._gevent_pool is None:
            with self._starting:
                # Unlike an executor's threads, these do not keep a process from exiting.
                pool = self._pool = self._pool or ThreadPool(self._threads)
            try:
                return pool.apply_async(work).get(seconds)
            except multiprocessing.TimeoutError:
                raise TimeoutError from None
        results: list[T] = []
        errors: list[Exception] = []

        def attempt() -> float:
            began = time.thread_time()
            try:
                results.append(work())
            except Exception as error:  # gevent would print one that left the thread
                errors.append(error)
            return time.thread_time() - began

        with sys.modules["gevent"].Timeout(seconds, TimeoutError):
            note_thread_seconds(self._gevent_pool.apply(attempt))
        if errors:
            raise errors.pop()  # no variable keeps it, or a cycle would keep all that `work` held
        return results[0]

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()
            self._pool = None
