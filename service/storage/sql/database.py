"""Transactions on SQLite or PostgreSQL, with one kind of failure."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, QueuePool, create_engine, exc

from service.errors import ArchiveUnavailable, StartupError
from service.storage import archive_address

_LOCK_SECONDS = 20
_POSTGRESQL_READ = ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"]
_POSTGRESQL_WRITE = [
    "SET LOCAL synchronous_commit = on",
    f"SET LOCAL lock_timeout = '{_LOCK_SECONDS}s'",
    # A writer whose machine has vanished must not keep the others waiting for long.
    "SET LOCAL idle_in_transaction_session_timeout = '60s'",
    f"SELECT pg_advisory_xact_lock({int.from_bytes(b'roost')})",
]
_NETWORK = {
    "connect_timeout": 2,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
}


class SqlDatabase:
    """Each transaction sees one snapshot. Writers take turns, and a commit is on disk."""

    def __init__(self, url: str, connections: int) -> None:
        self._file = archive_address.sqlite_path(url)
        self._engine = create_engine(
            "sqlite://" if self._file else "postgresql+psycopg://",
            creator=partial(_sqlite, self._file) if self._file else partial(_postgresql, url),
            poolclass=QueuePool,
            pool_size=connections,
            pool_pre_ping=not self._file,
            hide_parameters=True,  # they hold seeds and invites
        )

    def create_file(self) -> None:
        """Make SQLite's file, for its owner alone. Connecting never makes it."""
        try:
            if self._file and not self._file.exists():
                self._file.touch(mode=0o600)
        except OSError as error:
            raise ArchiveUnavailable(f"its file cannot be made: {error.strerror}") from None

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(["BEGIN"] if self._file else _POSTGRESQL_READ)

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction(["BEGIN IMMEDIATE"] if self._file else _POSTGRESQL_WRITE)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: list[str]) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
                connection.commit()
        except exc.DBAPIError as error:
            raise ArchiveUnavailable(_cause(error.orig)) from None


def _sqlite(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{file.as_uri()}?mode=rw",
        uri=True,
        timeout=_LOCK_SECONDS,
        isolation_level=None,  # `SqlDatabase` begins transactions itself
        check_same_thread=False,
    )
    try:
        for pragma in ("page_size = 1024", "journal_mode = WAL", "synchronous = FULL"):
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _postgresql(url: str) -> Any:
    import psycopg

    try:
        given = psycopg.conninfo.conninfo_to_dict(archive_address.libpq_url(url))
    except psycopg.Error:
        raise StartupError("--archive-url is malformed; escape signs such as % and @") from None
    settings: dict[str, Any] = {**_NETWORK, **given}
    return psycopg.connect(**settings)


def _cause(error: BaseException | None) -> str:
    """Say what went wrong. Callers of the API read this, so it names no host, user or value."""
    if isinstance(error, sqlite3.Error):
        return str(error)
    text = str(error)
    if "password" in text or "authentication" in text:
        return "it refused the password"
    if "does not exist" in text:
        return "its database, user or tables do not exist"
    if getattr(error, "sqlstate", None):
        return f"it reports {type(error).__name__}"
    return "it does not answer"
