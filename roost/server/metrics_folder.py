"""The temporary folder in which a node's web processes keep their metrics."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


@contextmanager
def metrics_folder() -> Iterator[str]:
    """Make the folder, and lock it: systemd's cleaner of old temporary files skips a locked one."""
    with tempfile.TemporaryDirectory(prefix="roost-metrics-") as folder:
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_SH)
            yield folder
        finally:
            os.close(handle)


def restore() -> None:
    """Make the folder again if something has removed it. A web process cannot start without it."""
    folder = Path(os.environ[VARIABLE])
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"another user has taken the place of {folder}")
