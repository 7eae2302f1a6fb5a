"""The archive in a SQLite file."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy.dialects.sqlite  # noqa: F401  (or several threads would import it at once)
from sqlalchemy import Connection

from service.errors import ArchiveUnavailable

_BUSY_SECONDS = 20


class Sqlite:
    dialect = "sqlite"
    begin_reading = "BEGIN"

    def __init__(self, file: Path) -> None:
        self._file = file

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self._file.as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,  # transactions are begun by name
            check_same_thread=False,  # another thread may close it
        )
        try:
            for pragma in ("page_size = 1024", "journal_mode = WAL", "synchronous = FULL"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def create(self) -> None:
        """Make the file, for its owner alone. Connecting never makes it."""
        try:
            if not self._file.exists():
                self._file.touch(mode=0o600)
        except OSError as error:
            raise ArchiveUnavailable(f"its file cannot be made: {error.strerror}") from None

    @contextmanager
    def writing(self, connection: Connection) -> Iterator[None]:
        """Hold a lock on a file beside the archive until the commit has returned.

        SQLite frees its own lock earlier, before the checkpoint with which a commit may end.
        Before version 3.51.3, another write during a checkpoint can lose committed pages.
        """
        try:
            lock = os.open(f"{self._file.resolve()}-lock", os.O_RDONLY | os.O_CREAT, 0o644)
        except OSError as error:
            raise ArchiveUnavailable(f"its lock file cannot be opened: {error.strerror}") from None
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield
            connection.commit()
        finally:
            os.close(lock)

    def explain(self, error: sqlite3.Error) -> ArchiveUnavailable:
        return ArchiveUnavailable(str(error))
