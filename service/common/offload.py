"""Keeps long computations from freezing a web process's other requests."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from service.common.blocking import is_under_gevent
from service.common.usage import costly, note_thread_seconds

T = TypeVar("T")

_QUICK_EVENTS = 1000
_FOLDED_FOR_ONE = 10
"""Folding so many events takes about as long as auditing one."""

_USUAL_SWITCH_SECONDS = sys.getswitchinterval()
_QUICK_SWITCH_SECONDS = 0.0002
_threads_at_work = 0


def in_background(events: int, work: Callable[[], T]) -> T:
    """Run `work`, which does no I/O and takes about as long as auditing so many `events`.

    Unless it is small, it waits for the caller's turn. Under gevent, long work runs in a real
    thread, so that other requests go on meanwhile.
    """
    with costly(events * _FOLDED_FOR_ONE):
        if events <= _QUICK_EVENTS or not is_under_gevent():
            return work()
        return _in_thread(work)


def _in_thread(work: Callable[[], T]) -> T:
    results: list[T] = []
    errors: list[Exception] = []

    def attempt() -> float:
        began = time.thread_time()
        try:
            results.append(work())
        except Exception as error:  # gevent would print one that left the thread, even a refusal
            errors.append(error)
        return time.thread_time() - began

    with _switching_quickly():
        note_thread_seconds(sys.modules["gevent"].get_hub().threadpool.apply(attempt))
    if errors:
        raise errors.pop()  # no variable keeps it, or a cycle would keep all that `work` held
    return results[0]


@contextmanager
def _switching_quickly() -> Iterator[None]:
    """Make a busy thread give up the GIL soon. A request needs it again after each system call."""
    global _threads_at_work
    _threads_at_work += 1
    sys.setswitchinterval(_QUICK_SWITCH_SECONDS)
    try:
        yield
    finally:
        _threads_at_work -= 1
        if not _threads_at_work:
            sys.setswitchinterval(_USUAL_SWITCH_SECONDS)
