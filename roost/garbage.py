"""Tunes Python's garbage collector for a process that runs for long and allocates much."""

import gc


def collect_less_often() -> None:
    """Call this once the process has started.

    A move makes few reference cycles, and a full collection goes through every cached game and
    pauses every open stream.
    """
    gc.freeze()
    gc.set_threshold(20_000, 20, 50)
