"""The archive in PostgreSQL. No state outlives a transaction, so a pooler may sit in between."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
import sqlalchemy.dialects.postgresql  # noqa: F401  (or several threads would import it at once)
from sqlalchemy import Connection

from service.errors import ArchiveUnavailable, StartupError

_BEGIN_WRITING = "; ".join(
    [
        # A stricter default would take its snapshot before the last writer has finished.
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        "SET LOCAL synchronous_commit = on",
        "SET LOCAL client_min_messages = warning",
        "SET LOCAL lock_timeout = '20s'",
        # A writer whose machine has vanished must not keep the others waiting for long.
        "SET LOCAL idle_in_transaction_session_timeout = '60s'",
        f"SELECT pg_advisory_xact_lock({int.from_bytes(b'roost')})",
    ]
)
_NETWORK = {
    "connect_timeout": 2,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
}
_ESCAPE = "write signs such as %, @ and / in a password as %25, %40 and %2F"
_UNESCAPED_PASSWORD = re.compile(r"://[^:/]*:[^/@]*(@[^?]*|/[^?]*)@")


class Postgresql:
    dialect = "postgresql+psycopg"
    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"

    def __init__(self, url: str) -> None:
        try:
            given = psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.Error:
            raise StartupError(f"--archive-url is malformed; {_ESCAPE}") from None
        # Without an encoding, a database in SQL_ASCII would give bytes in place of text.
        self._settings: dict[str, Any] = {**_NETWORK, **given, "client_encoding": "utf8"}
        # libpq then takes a part of the password for a host or a port, and would quote it.
        self._may_quote_password = bool(_UNESCAPED_PASSWORD.search(url))

    def connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(prepare_threshold=None, **self._settings)

    def create(self) -> None:
        """Do nothing: the operator creates the database."""

    @contextmanager
    def writing(self, connection: Connection) -> Iterator[None]:
        """Take a warning at the commit for a failure.

        If its wait for a synchronous standby is cancelled, a commit succeeds with a warning.
        """
        connection.exec_driver_sql(_BEGIN_WRITING)
        yield
        warnings: list[str] = []

        def note(notice: psycopg.errors.Diagnostic) -> None:
            if notice.severity_nonlocalized == "WARNING":
                warnings.append(notice.message_primary or "")

        driver: Any = connection.connection.driver_connection
        driver.add_notice_handler(note)
        try:
            connection.commit()
        finally:
            driver.remove_notice_handler(note)
        if warnings:
            raise ArchiveUnavailable("it did not confirm a write", warnings[0])

    def explain(self, error: psycopg.Error) -> ArchiveUnavailable:
        # The lines after a server's first can quote a row, and so a seed.
        reason = " ".join((error.diag.message_primary or str(error)).split())
        if "password" in reason or "authentication" in reason:
            cause = "it refused the password"
        elif "does not exist" in reason:
            cause = "its database, user or tables do not exist"
        elif error.sqlstate:
            cause = f"it reports {type(error).__name__}"
        else:
            cause = "the connection to it failed"
        is_secret = self._may_quote_password and not error.sqlstate
        return ArchiveUnavailable(cause, f"in --archive-url, {_ESCAPE}" if is_secret else reason)
