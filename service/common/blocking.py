"""Waiting for a library that blocks, for a bounded time and without freezing gevent's loop."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def is_under_gevent() -> bool:
    """Say whether gevent has patched this process. This does not import gevent."""
    monkey = sys.modules.get("gevent.monkey")
    return bool(monkey and monkey.is_module_patched("socket"))


class BlockingCalls:
    """A few real threads. They are its own, so calls that hang hold up no other kind of work."""

    def __init__(self, threads: int) -> None:
        self._gevent_pool: Any = None
        self._executor = ThreadPoolExecutor(threads)
        if is_under_gevent():
            from gevent.threadpool import ThreadPool

            self._gevent_pool = ThreadPool(threads)

    def run(self, work: Callable[[], T], seconds: float) -> T:
        """Return what `work` gives. After `seconds`, raise `TimeoutError`; it may still go on."""
        if self._gevent_pool is None:
            future = self._executor.submit(work)
            try:
                return future.result(seconds)
            finally:
                future.cancel()

        def attempt() -> tuple[T] | Exception:
            # gevent would print an exception that left the thread.
            try:
                return (work(),)
            except Exception as error:
                return error

        with sys.modules["gevent"].Timeout(seconds, TimeoutError):
            outcome: tuple[T] | Exception = self._gevent_pool.apply(attempt)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome[0]

    def close(self) -> None:
        self._executor.shutdown(wait=False)
