"""Follows a ladder's signed log, and keeps its checkpoints. See docs/spec/ladder-log.md."""

from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._errors import Mismatch, Refused
from roost.client._home import read_lines
from roost.client._requests import ladder_path
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import LOG_VERSION, Checkpoint
from roost.evidence.protocol.merkle import TreeEdge

LadderRecord = dict[str, Any]

_PAGE = 1000
_REWRITTEN = (
    "its log of {new} records does not extend the {old} that it signed before. "
    "Either records were changed or removed, or the server was restored from a backup"
)


def fetch_checkpoint(connection: Connection, ladder_id: str, is_later: bool = False) -> str:
    """Fetch a checkpoint. Only a server that has logs of a later version takes `log_version`."""
    query: dict[str, Any] = {"log_version": LOG_VERSION} if is_later else {}
    try:
        return connection.send("GET", ladder_path(ladder_id, "/checkpoint"), **query).text
    except Refused as error:
        if is_later or error.field != "log_version":
            raise
    return fetch_checkpoint(connection, ladder_id, is_later=True)


class SignedLog:
    """A ladder's log from now on. Each record that it returns is covered by a checkpoint."""

    def __init__(self, connection: Connection, checker: AnswerChecker, ladder_id: str) -> None:
        """Fetch the checkpoint, and check that it extends the last one that was saved."""
        self._connection, self._checker, self.id = connection, checker, ladder_id
        self.is_hosted = connection.entrant is not None
        self._file = checker.home.ladder_file(ladder_id)
        self._compared = [*self._saved_checkpoints()][-1:]
        with self._checking():
            self.checkpoint = new = self._fetch_checkpoint()
            for old in self._compared[:-1]:
                is_longer = old.size < new.size
                proof = self._proof("/consistency", new, old=old.size) if is_longer else []
                if not new.extends(old, proof):
                    raise self.mismatch(_REWRITTEN.format(new=new.size, old=old.size))
            self._edge = TreeEdge(new.size - 1, self._proof("/inclusion", new, seq=new.size))
            self._read(self._edge, new, lambda record: False)

    def new_records(self, wanted: Callable[[LadderRecord], bool]) -> list[LadderRecord]:
        """Move on to the newest checkpoint, and return the wanted records that it adds."""
        self._compared, edge = [self.checkpoint], self._edge.copy()
        with self._checking():
            new = self._fetch_checkpoint()
            records = self._read(edge, new, wanted)
        self.checkpoint, self._edge = new, edge
        return records

    def all_records(self, wanted: Callable[[LadderRecord], bool]) -> list[LadderRecord]:
        with self._checking():
            return self._read(TreeEdge(), self.checkpoint, wanted)

    def mismatch(self, problem: str, game_id: str = "") -> Mismatch:
        notes = [checkpoint.note for checkpoint in self._compared]
        return self._checker.ladder_mismatch(self.id, game_id, problem, notes)

    def _fetch_checkpoint(self) -> Checkpoint:
        is_later = any(old.log_version > 1 for old in self._compared)
        note = fetch_checkpoint(self._connection, self.id, is_later)
        new, pins = Checkpoint.parse(note), self._checker.pins
        is_new = all((old.size, old.root) != (new.size, new.root) for old in self._compared)
        self._compared.append(new)
        key = new.signer(pins.keys) or new.signer(self._checker.fetch_keys())
        if new.ladder != self.id or not key or not pins.trusts(key):
            raise self.mismatch("its checkpoint is not signed by a pinned key")
        if is_new:
            self._checker.home.add_lines(self._file, {"checkpoint": note})
        return new

    def _read(
        self, edge: TreeEdge, checkpoint: Checkpoint, wanted: Callable[[LadderRecord], bool]
    ) -> list[LadderRecord]:
        """Extend `edge` with the records up to a checkpoint, whose root it must then have."""
        path, found = ladder_path(self.id, "/events"), []
        while (missing := checkpoint.size - edge.size) > 0:
            page = self._connection.call("GET", path, after=edge.size, limit=min(missing, _PAGE))
            if not page["events"]:
                break
            for record in page["events"]:
                edge.append(canonical(record))
                if record["seq"] != edge.size:
                    raise self.mismatch(f"record {edge.size} of its log is missing")
                if wanted(record):
                    found.append(record)
        if (edge.size, edge.root()) != (checkpoint.size, checkpoint.root):
            if self.checkpoint is checkpoint:
                raise self.mismatch("its records are not those that its checkpoint signs")
            raise self.mismatch(_REWRITTEN.format(new=checkpoint.size, old=self.checkpoint.size))
        return found

    def _proof(self, route: str, tree: Checkpoint, **query: int) -> list[bytes]:
        answer = self._connection.call("GET", ladder_path(self.id, route), size=tree.size, **query)
        return [b64decode(each) for each in answer["hashes"]]

    def _saved_checkpoints(self) -> Iterator[Checkpoint]:
        for line in read_lines(self._file):
            with suppress(KeyError, TypeError, ValueError):
                yield Checkpoint.parse(line["checkpoint"])

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self.mismatch("its checkpoint, a proof or a record is malformed") from error
