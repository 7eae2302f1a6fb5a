"""Puts the server's time and randomness under a test's control, so that a seed repeats a run."""

import os
import secrets
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from random import Random
from unittest.mock import patch

from tests.everything.adapter import SERVER_PACKAGES, Listener, ManualClock

_START_MICROS = 1_800_000_000 * 1_000_000


class Time:
    """The store's clock and the processes' own clocks, which move together and only when told.

    `on_sleep` is called whenever the server has slept or waited.
    """

    def __init__(self, on_sleep):
        self.clock = ManualClock(_START_MICROS)
        self._on_sleep = on_sleep
        self._monotonic, self._used = 1000.0, 0.0

    def now(self):
        """Return the seconds since the Unix epoch."""
        return self.clock.ms() / 1000

    def advance(self, seconds):
        seconds = max(round(seconds, 3), 0.001)
        self.clock.advance(seconds)
        self._monotonic += seconds

    @contextmanager
    def in_control(self):
        """Make this thread's sleeps and waits pass controlled time. They then take no real time."""
        own, real_sleep, real_wait = threading.get_ident(), time.sleep, Listener.wait

        def monotonic():
            self._monotonic += 1e-7
            return self._monotonic

        def thread_time():
            self._used += 1e-4
            return self._used

        def sleep(seconds):
            if threading.get_ident() != own:
                real_sleep(seconds)
            elif seconds > 0:
                self.advance(seconds)
                self._on_sleep(self.clock.ms())

        def wait(listener, seconds):
            if threading.get_ident() != own:
                return real_wait(listener, seconds)
            # Hints arrive on another thread. Letting the time pass first keeps runs alike.
            sleep(seconds)
            return real_wait(listener, 0)

        with (
            patch.multiple(time, monotonic=monotonic, thread_time=thread_time, sleep=sleep),
            patch.object(Listener, "wait", wait),
        ):
            yield


@contextmanager
def seeded_server(seed):
    """Make the server's ids, seeds, tokens, pairings and house bots depend on `seed` alone."""
    random = Random(f"server {seed}")
    generators = [
        value
        for name, module in sorted(sys.modules.items())
        if name.startswith(SERVER_PACKAGES)
        for value in vars(module).values()
        if type(value) is Random
    ]
    with ExitStack() as undo:
        for generator in generators:
            undo.callback(generator.seed)
            generator.seed(random.random())
        # Each request's id comes from here, so one more read must not change the other numbers.
        undo.enter_context(patch.object(os, "urandom", Random(random.random()).randbytes))
        undo.enter_context(patch.object(secrets, "randbits", random.getrandbits))
        undo.enter_context(patch.object(secrets, "token_bytes", lambda n=32: random.randbytes(n)))
        yield
