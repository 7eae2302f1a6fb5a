"""Helpers for the commands that work on several cores."""

import multiprocessing
import os
import signal
import threading

from roost.machine import cores

__all__ = ["cores", "tie_to_parent"]


def tie_to_parent() -> None:
    """Make a worker process leave Ctrl-C to its parent, and exit when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
