"""One game's log as a process holds it, and the bytes in which the store holds it."""

import os
import threading
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, overload

import orjson

from domain.games.interface import Viewer
from domain.log.chain import Event
from domain.table.state import Table, begin, evolve, fold
from domain.table.views import redact_event
from service.offload import in_background
from service.store.streams import Entry


class Secrets(NamedTuple):
    """Stored beside the first event, and part of none."""

    seed: bytes
    invite: str | None


class Stamp(NamedTuple):
    """Stored beside the last event of a request, so that a repeat of it is recognised."""

    request: bytes  # 12 bytes
    body: bytes  # 8 bytes

    @classmethod
    def fresh(cls) -> "Stamp":
        """For a request with no Idempotency-Key."""
        return cls(os.urandom(12), bytes(8))


class Done(NamedTuple):
    body: bytes
    first: int
    last: int


def encode(
    events: Sequence[Event], stamp: Stamp | None, secrets: Secrets | None = None
) -> list[Entry]:
    entries = [
        Entry(e["seq"], [b"hash", bytes.fromhex(e["hash"]), b"event", _pack(e)]) for e in events
    ]
    if secrets:
        hidden = {"seed": secrets.seed.hex(), "invite": secrets.invite}
        entries[0].fields.extend((b"secrets", orjson.dumps(hidden)))
    if stamp:
        entries[-1].fields.extend((b"stamp", b"%b%b%d" % (*stamp, len(events))))
    return entries


def _pack(event: Event) -> bytes:
    return orjson.dumps((event["type"], event["at"], event["data"]))


def _unpack(seq: int, digest: bytes, packed: bytes) -> Event:
    kind, at, data = orjson.loads(packed)
    return {"seq": seq, "type": kind, "at": at, "data": data, "hash": digest.hex()}


class GameLog:
    """It only grows, so a reader that holds one `table` may use the events up to that seq."""

    def __init__(self, first: Entry) -> None:
        hidden = orjson.loads(first.fields[5])
        self.secrets = Secrets(bytes.fromhex(hidden["seed"]), hidden["invite"])
        self.table = begin(_unpack(1, first.fields[1], first.fields[3]))
        self._packed: list[bytes] = []
        self._done: dict[bytes, Done] = {}
        self._lock = threading.Lock()
        self._keep(first)

    def take(self, entries: Iterable[Entry], folded: Table | None = None) -> None:
        """Add those of `entries` that are new. `folded` is their outcome, if already known."""
        with self._lock:
            table = self.table
            if folded and folded.seq <= table.seq:
                return
            for entry in entries:
                if entry.seq > len(self._packed):
                    if not folded:
                        table = evolve(table, _unpack(entry.seq, entry.fields[1], entry.fields[3]))
                    self._keep(entry)
            self.table = folded or table

    def _keep(self, entry: Entry) -> None:
        seq, fields = entry
        if seq != len(self._packed) + 1:
            raise ValueError(f"event {len(self._packed) + 1} is missing")
        self._packed.append(fields[1] + fields[3])
        if fields[-2] == b"stamp":
            stamp = fields[-1]
            self._done[stamp[:12]] = Done(stamp[12:20], seq - int(stamp[20:]) + 1, seq)

    def done(self, request: bytes) -> Done | None:
        return self._done.get(request)

    def events(self, after: int, through: int) -> list[Event]:
        """Whole events, secrets included. Only `sight.seen` may pass them to a viewer."""
        return [
            _unpack(seq, packed[:32], packed[32:])
            for seq, packed in enumerate(self._packed[after:through], after + 1)
        ]

    def seen_by(self, viewer: Viewer, after: int, through: int) -> list[Event]:
        game = self.table.game
        return [redact_event(game, event, viewer) for event in self.events(after, through)]

    def table_at(self, seq: int) -> Table:
        table = self.table
        return (
            table
            if seq == table.seq
            else in_background(seq // 10, lambda: fold(self.events(0, seq)))
        )


class SeenEvents(Sequence[Event]):
    """A seat's events, stored and pending, redacted only if a bot reads them."""

    def __init__(self, log: GameLog, stored: int, pending: Sequence[Event], seat: int) -> None:
        self._source = log, stored, pending, seat
        self._length = stored + len(pending)
        self._events: list[Event] = []

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Event]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if not self._events:
            log, stored, pending, seat = self._source
            self._events = log.seen_by(seat, 0, stored)
            self._events += [redact_event(log.table.game, event, seat) for event in pending]
        return self._events[index]
