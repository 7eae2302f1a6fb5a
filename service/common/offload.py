"""Keeps long computations from freezing a web process's other requests."""

import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_QUICK_EVENTS = 1000


def in_background(events: int, work: Callable[[], T]) -> T:
    """Run `work`, which does no I/O and handles about so many `events`.

    Under gevent, long work runs in a real thread, so that other requests go on meanwhile.
    """
    monkey = sys.modules.get("gevent.monkey")
    if events <= _QUICK_EVENTS or not (monkey and monkey.is_module_patched("socket")):
        return work()

    def attempt() -> tuple[T] | Exception:
        # gevent would print an exception that left the thread, even a refusal.
        try:
            return (work(),)
        except Exception as error:
            return error

    outcome: tuple[T] | Exception = sys.modules["gevent"].get_hub().threadpool.apply(attempt)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome[0]
