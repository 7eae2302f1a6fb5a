"""Keeps long computations from freezing a web process's other requests."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from service.common.blocking import BlockingCalls, is_under_gevent
from service.common.usage import note_work

T = TypeVar("T")

AUDIT_WORK = 3
"""Work is counted in events folded. Auditing one event counts as so many."""

_QUICK_WORK = 1000
_EVENTS_BETWEEN_PAUSES = 250
_PAUSE_SECONDS = 0.001
_QUICK_SWITCH_SECONDS = 0.0002


class _Shared:
    """One computation, for all the requests that want it while it is under way."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.results: list[Any] = []


_under_way = WeakValueDictionary[Hashable, _Shared]()


def with_pauses(events: Sequence[T]) -> Iterator[T]:
    """Yield a log's items to be folded, and let other requests run every few milliseconds.

    A move may need this, so it does not queue for the background thread.
    """
    note_work(len(events))
    for count, event in enumerate(events, 1):
        yield event
        if count % _EVENTS_BETWEEN_PAUSES == 0 and is_under_gevent():
            time.sleep(_PAUSE_SECONDS)


def in_background(work: int, compute: Callable[[], T], key: Hashable = None) -> T:
    """Run `compute`, which does no I/O. If that is much `work`, other requests go on meanwhile.

    Requests that give the same `key` at the same time share one run, and must not change its
    result. The key must name all that the result depends on.
    """
    if work <= _QUICK_WORK or not is_under_gevent():
        note_work(work)
        return compute()
    shared = _under_way.setdefault(key or object(), _Shared())
    with shared.lock:
        if not shared.results:
            note_work(work)
            shared.results.append(in_thread(compute))
    result: T = shared.results[0]
    return result


def in_thread(compute: Callable[[], T]) -> T:
    """Run `compute` in the background thread, if this process serves requests under gevent."""
    return (
        _background().run(lambda: _switching_quickly(compute)) if is_under_gevent() else compute()
    )


@cache
def _background() -> BlockingCalls:
    """Return the one thread for long work. With more, moves would get the GIL less often."""
    return BlockingCalls(1)


def _switching_quickly(compute: Callable[[], T]) -> T:
    """Make this thread give up the GIL soon. A request needs it again after each system call."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_QUICK_SWITCH_SECONDS)
    try:
        return compute()
    finally:
        sys.setswitchinterval(usual)
