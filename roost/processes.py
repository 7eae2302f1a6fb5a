"""Helpers for the commands that work on several cores."""

import multiprocessing
import os
import signal
import sys
import threading


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def tie_to_parent() -> None:
    """Make a worker process leave Ctrl-C to its parent, and exit when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
