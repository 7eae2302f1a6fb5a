"""Transactions on SQLite or PostgreSQL, with one kind of failure."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from sqlalchemy import Connection, Engine, QueuePool, create_engine, exc

from service.errors import ArchiveUnavailable
from service.storage import archive_address
from service.storage.sql.sqlite import Sqlite


class Backend(Protocol):
    """All that differs between the two kinds of database."""

    dialect: str
    begin_reading: str

    def connect(self) -> Any: ...

    def create(self) -> None: ...

    def writing(self, connection: Connection) -> AbstractContextManager[None]:
        """Begin the only write transaction, and commit it durably if the block succeeds."""

    def explain(self, error: Any) -> ArchiveUnavailable: ...


class SqlDatabase:
    """Each read sees one snapshot. Writers take turns, and a commit is on disk.

    Each thread has an engine of its own, because an engine has locks: see `BlockingCalls`.
    """

    def __init__(self, url: str) -> None:
        self._backend = _backend_of(url)
        self._engines: dict[int, Engine] = {}

    def create(self) -> None:
        self._backend.create()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.exec_driver_sql(self._backend.begin_reading)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connection() as connection, self._backend.writing(connection):
            yield connection

    def close(self) -> None:
        while self._engines:
            self._engines.popitem()[1].dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        if (thread := threading.get_native_id()) not in self._engines:
            self._engines[thread] = create_engine(
                f"{self._backend.dialect}://",
                creator=self._backend.connect,
                poolclass=QueuePool,
                pool_pre_ping=not isinstance(self._backend, Sqlite),
                hide_parameters=True,  # they hold seeds and invites
            )
        try:
            with self._engines[thread].connect() as connection:
                yield connection
        except exc.DBAPIError as error:
            raise self._backend.explain(error.orig) from None


def _backend_of(url: str) -> Backend:
    if file := archive_address.sqlite_path(url):
        return Sqlite(file)
    from service.storage.sql.postgresql import Postgresql  # psycopg is an extra

    return Postgresql(archive_address.libpq_url(url))
