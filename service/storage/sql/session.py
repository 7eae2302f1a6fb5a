"""Running statements on the archive, each in a transaction that first checks which one it is."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from service.errors import ArchiveUnavailable
from service.storage.sql import reads, schema, writes
from service.storage.sql.database import SqlDatabase

P = ParamSpec("P")
T = TypeVar("T")


class Session:
    """The functions of `reads` and `writes`, with the archive's name in place of a connection."""

    def __init__(self, url: str) -> None:
        self._database = SqlDatabase(url)
        self.log = self._bind(reads.log)
        self.head = self._bind(reads.head)
        self.newest_id = self._bind(reads.newest_id)
        self.ids_after = self._bind(reads.ids_after)
        self.ladders_after = self._bind(reads.ladders_after)
        self.replaced_logs = self._bind(reads.replaced_logs_of)
        self.rematch_id = self._bind(reads.rematch_id)
        self.matching = self._bind(reads.matching)
        self.records = self._bind(reads.records_of)
        self.put = self._bind(writes.put, writing=True)
        self.reindex = self._bind(writes.reindex, writing=True)
        self.unlist = self._bind(writes.unlist, writing=True)
        self.recount = self._bind(writes.recount, writing=True)

    def migrate(self, *, may_create: bool) -> None:
        schema.migrate(self._database, may_create=may_create)

    def name(self) -> str:
        with self._database.reading() as connection:
            return schema.name_of(connection)

    def close(self) -> None:
        self._database.close()

    def _bind(
        self, statement: Callable[Concatenate[Connection, P], T], writing: bool = False
    ) -> Callable[Concatenate[str, P], T]:
        transaction = self._database.writing if writing else self._database.reading

        def run(name: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
            with transaction() as connection:
                if schema.name_of(connection) != name:
                    raise ArchiveUnavailable("this node was given another one than the store names")
                return statement(connection, *args, **kwargs)

        return run
