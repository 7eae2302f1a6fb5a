"""Measuring one request's processor time, in a thread that many requests share."""

import time
from typing import Any

import greenlet

_running: dict[greenlet.greenlet, "Stopwatch"] = {}


class Stopwatch:
    """Adds up the processor time of the current greenlet, inside `with stopwatch:`.

    Switches between greenlets are traced only while one runs, so other requests pay nothing for it.
    """

    def __init__(self) -> None:
        self.seconds = 0.0

    def __enter__(self) -> "Stopwatch":
        _running[greenlet.getcurrent()] = self
        greenlet.settrace(_on_switch)
        self.seconds -= time.thread_time()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds += time.thread_time()
        del _running[greenlet.getcurrent()]
        if not _running:
            greenlet.settrace(None)


def note_thread_seconds(seconds: float) -> None:
    """Add to the current stopwatch the processor time that another thread has spent for it."""
    if stopwatch := _running.get(greenlet.getcurrent()):
        stopwatch.seconds += seconds


def _on_switch(_: str, greenlets: Any) -> None:
    origin, target = greenlets
    if stopped := _running.get(origin):
        stopped.seconds += time.thread_time()
    if started := _running.get(target):
        started.seconds -= time.thread_time()
