"""What the server's feed says of a game, and how such an entry is packed."""

import zlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

import orjson

from domain.log.chain import Event
from domain.log.timestamps import Timestamp
from domain.names import player_id
from domain.table.state import Table, begin
from domain.table.views import Summary, summary

EntryType = Literal["created", "started", "finished", "cancelled", "voided", "ruled"]


class StoredEntry(NamedTuple):
    """One thing that happened to a game, with the game's summary of that moment.

    A `ruled` entry has the dispute's id, and the name of the player who filed it.
    """

    type: EntryType
    at: Timestamp
    game: Summary
    dispute: str | None = None
    filer: str | None = None

    @property
    def is_public(self) -> bool:
        return not (self.filer or self.game["options"]["private"])

    def player_ids(self) -> list[str]:
        """Return the ids of the players who have this entry in their own feeds."""
        seated = (seat["name"] for seat in self.game["seats"] if seat["kind"] != "bot")
        names = [self.filer] if self.filer else [self.game["creator"], *seated]
        return sorted({player_id(name) for name in names if name})


def entries_for(before: Table | None, events: Sequence[Event], after: Table) -> list[StoredEntry]:
    """Return the entries that one append causes. A move that does not end its game causes none."""
    entries = []
    if before is None:
        before = begin(events[0])
        entries.append(StoredEntry("created", before.at, summary(before)))
    if before.state is None and after.state is not None:
        entries.append(StoredEntry("started", after.at, summary(after._replace(result=None))))
    if after.result and not before.result:
        entries.append(ending_of(after, after.at))
    return entries


def ending_of(table: Table, at: Timestamp) -> StoredEntry:
    """Return a game's last entry: `finished` if it was played to a result, or else `cancelled`."""
    was_played = table.result and table.state is not None
    return StoredEntry("finished" if was_played else "cancelled", at, summary(table))


def pack(entry: StoredEntry) -> bytes:
    return zlib.compress(orjson.dumps(tuple(entry)))


def unpack(packed: bytes) -> StoredEntry:
    return StoredEntry(*orjson.loads(zlib.decompress(packed)))
