"""The two locks by which `serve`, the other commands and the store share a data folder.

`lock` says who may run the store. `serve` holds it exclusively for its whole life. Another command
holds it shared, and only while no `serve` may begin.

`store.lock` is held by the store's process, so no two servers have the folder open.
"""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from service.errors import StartupError

SERVE, STORE = "lock", "store.lock"


@contextmanager
def as_only_serve(data_dir: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Hold the folder for `serve`. Refuse if another has it, but wait for any other command."""
    with (data_dir / SERVE).open("rb") as lock:
        began, has_said = time.monotonic(), False
        while not take(lock):
            if not take(lock, fcntl.LOCK_SH):
                message = f"another roost is using {data_dir}; stop it, or give another --data-dir"
                raise StartupError(message)
            fcntl.flock(lock, fcntl.LOCK_UN)
            if time.monotonic() - began > 1 and not has_said:
                say(f"Waiting for a command that is loading {data_dir}, or discarding its games.")
                has_said = True
            time.sleep(0.05)
        yield


@contextmanager
def keeping_serve_out(data_dir: Path) -> Iterator[bool]:
    """Make any new `serve` wait. Give False, and hold nothing, if one has the folder already."""
    with (data_dir / SERVE).open("rb") as lock:
        yield take(lock, fcntl.LOCK_SH)


def take(lock: BinaryIO, kind: int = fcntl.LOCK_EX) -> bool:
    """Lock an open file without waiting, and return whether that worked."""
    try:
        fcntl.flock(lock, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
