"""Keeping the processes of a pool from outliving the command that started them."""

import multiprocessing
import os
import signal
import threading


def tie_to_parent() -> None:
    """Make a worker process leave Ctrl-C to its parent, and exit when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
