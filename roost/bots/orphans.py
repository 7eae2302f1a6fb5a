"""Finds and ends the processes that a bot has left behind, even outside its process group.

This needs Linux. Elsewhere, only the bot's process group is ended.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Become the parent of each descendant whose own parent ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_descendants() -> None:
    """Kill this process's children, and then the orphans that it adopts from them."""
    spared: set[int] = set()
    while children := _children() - spared:
        for child in children:
            try:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            except OSError:  # it runs as another user, or it has just been collected
                spared.add(child)


def _children() -> set[int]:
    children: set[int] = set()
    for listing in Path("/proc/self/task").glob("*/children"):
        with suppress(OSError):
            children.update(map(int, listing.read_text().split()))
    return children
