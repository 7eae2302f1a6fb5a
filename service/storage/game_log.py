"""One game's log, as a process holds it in memory."""

import hashlib
import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from domain.games.interface import Viewer
from domain.log.chain import Event
from domain.table.state import Table, begin, evolve, fold
from domain.table.views import redact_event
from roost.evidence.protocol.hashes import NO_HASH
from service.common.offload import with_pauses
from service.storage.fingerprint import BODY_BYTES, KEY_BYTES, RequestFingerprint

_HASH_BYTES = 32


class EntryKeys(NamedTuple):
    """The keys that fix the entropy of a ladder's seats, by name, and whether they must be used."""

    by_name: dict[str, str]
    are_required: bool


class Secrets(NamedTuple):
    """What is stored beside a game's first event and is part of no event."""

    seed: bytes
    invite: str | None
    entry_keys: EntryKeys | None = None


class StoredEvent(NamedTuple):
    """An event as bytes.

    The last event of a request has a `stamp`: the request's fingerprint, and then the number of
    its events in decimal. Its first event has `signed`, if the player made a statement.
    A table's last event has `declined_by`, a seat, if that seat's player cancelled it by declining.
    """

    seq: int
    hash: bytes
    content: bytes  # the JSON of [type, at, data]
    stamp: bytes | None
    signed: bytes | None = None  # packed by service/games/statements.py
    declined_by: int | None = None


class HandledRequest(NamedTuple):
    """A request that is in the log: the digest of its body, and the seqs that it caused."""

    body: bytes
    first: int
    last: int


def encode(
    events: Sequence[Event],
    request: RequestFingerprint | None,
    signed: bytes | None = None,
    declined_by: int | None = None,
) -> list[StoredEvent]:
    """Turn the events of one request into bytes."""
    stamp = b"%b%b%d" % (*request, len(events)) if request else None
    return [
        StoredEvent(
            event["seq"],
            bytes.fromhex(event["hash"]),
            orjson.dumps((event["type"], event["at"], event["data"])),
            stamp if event is events[-1] else None,
            signed if event is events[0] else None,
            declined_by if event is events[-1] else None,
        )
        for event in events
    ]


def _decode(seq: int, digest: bytes, content: bytes) -> Event:
    kind, at, data = orjson.loads(content)
    return {"seq": seq, "type": kind, "at": at, "data": data, "hash": digest.hex()}


class GameLog:
    """A game's events and their fold, `table`. Threads share it, and it only grows.

    So read `table` once, and use the events up to that table's seq.
    """

    def __init__(self, first: StoredEvent, secrets: Secrets) -> None:
        self.secrets = secrets
        self.table = begin(_decode(1, first.hash, first.content))
        self._events: list[bytes] = []  # each is a hash and a content, to save memory
        self.signed: dict[int, bytes] = {}  # players' packed statements, by seq
        self.declined_by: int | None = None
        self.audited: bytes | None = None  # the `digest` of a log that passed its audit
        self._requests: dict[bytes, HandledRequest] = {}
        self._lock = threading.Lock()
        self._add(first)

    def extend(self, events: Iterable[StoredEvent], folded: Table | None = None) -> None:
        """Add those of `events` that are new. `folded` is their outcome, if it is known."""
        with self._lock:
            table = self.table
            if folded and folded.seq <= table.seq:
                return
            for event in events:
                if event.seq > len(self._events):
                    if not folded:
                        table = evolve(table, _decode(event.seq, event.hash, event.content))
                    self._add(event)
            self.table = folded or table

    def _add(self, event: StoredEvent) -> None:
        if event.seq != len(self._events) + 1:
            raise ValueError(f"event {len(self._events) + 1} is missing")
        self._events.append(event.hash + event.content)
        if event.signed:
            self.signed[event.seq] = event.signed
        self.declined_by = event.declined_by
        if stamp := event.stamp:
            key, rest = stamp[:KEY_BYTES], stamp[KEY_BYTES:]
            first = event.seq - int(rest[BODY_BYTES:]) + 1
            self._requests[key] = HandledRequest(rest[:BODY_BYTES], first, event.seq)

    def digest(self) -> bytes:
        """Return a hash of every stored byte of the events. The chain's head trusts the chain."""
        return hashlib.sha256(b"\n".join(self._events)).digest()

    def find_request(self, request: RequestFingerprint) -> HandledRequest | None:
        """Return the earlier request that had this one's idempotency key, if there is one."""
        return self._requests.get(request.key)

    def hash_at(self, seq: int) -> str:
        """Return the hash of the event of this seq. Seq 0 has the chain's start."""
        return self._events[seq - 1][:_HASH_BYTES].hex() if seq else NO_HASH

    def events(self, after: int, through: int) -> list[Event]:
        """Return whole events, secrets included. A viewer gets `redacted_events` instead."""
        return [
            _decode(seq, packed[:_HASH_BYTES], packed[_HASH_BYTES:])
            for seq, packed in enumerate(self._events[after:through], after + 1)
        ]

    def redacted_events(self, viewer: Viewer, after: int, through: int) -> list[Event]:
        """Return events as a viewer may see them."""
        game = self.table.game
        return [redact_event(game, event, viewer) for event in self.events(after, through)]

    def table_at(self, seq: int) -> Table:
        """Return the table as it was just after the event of this seq."""
        table = self.table
        if seq == table.seq:
            return table
        numbers = with_pauses(range(seq))
        return fold(event for number in numbers for event in self.events(number, number + 1))
