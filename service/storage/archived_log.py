"""A finished game's stream as one compressed value. The layout is part of the stored format.

Every field of every entry comes back as it was, also one that this module does not know.
"""

import struct
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import orjson

from domain.log.chain import event_hash
from roost.evidence.protocol.hashes import NO_HASH
from service.common.offload import with_pauses
from service.storage.redis.game_codec import secrets_of
from service.storage.redis.streams import StreamEntry

_HASH, _EVENT = 1, 3  # places among an entry's fields


class ArchivedLog(NamedTuple):
    head: bytes  # the hash of the last event
    audited: bytes | None  # the log's digest, if it passed its audit
    entries: bytes  # from `pack`


def pack(entries: Sequence[StreamEntry]) -> bytes:
    """Return zlib of: two counts, each entry's seq and number of fields, their lengths, the fields.

    Numbers have 32 bits. Hashes would be half of the size, so one that can be computed again is
    left empty. The last is always kept, and it vouches for all before it.
    """
    seed, previous = secrets_of(entries[0]).seed, NO_HASH
    fields: list[bytes] = []
    for entry in entries:
        kept = list(entry.fields)
        if entry is not entries[-1] and kept[_HASH] == _hash_of(entry, seed, previous):
            kept[_HASH] = b""
        previous = entry.fields[_HASH].hex()
        fields += kept
    numbers = [len(entries), len(fields)]
    numbers += (entry.seq for entry in entries)
    numbers += (len(entry.fields) for entry in entries)
    numbers += map(len, fields)
    return zlib.compress(struct.pack(f">{len(numbers)}I", *numbers) + b"".join(fields), 9)


def unpack(packed: bytes) -> list[StreamEntry]:
    """Undo `pack`. This fails if the value is damaged: zlib has a checksum."""
    raw = zlib.decompress(packed)
    count, field_count = struct.unpack_from(">2I", raw)
    numbers = struct.unpack_from(f">{2 * count + field_count}I", raw, 8)
    ends = accumulate(numbers[2 * count :], initial=8 + 4 * len(numbers))
    fields = [raw[start:end] for start, end in pairwise(ends)]
    spans = pairwise(accumulate(numbers[count : 2 * count], initial=0))
    entries = [
        StreamEntry(seq, fields[a:b]) for seq, (a, b) in zip(numbers[:count], spans, strict=True)
    ]
    seed, previous = secrets_of(entries[0]).seed, NO_HASH
    for entry in with_pauses(entries):
        entry.fields[_HASH] = entry.fields[_HASH] or _hash_of(entry, seed, previous)
        previous = entry.fields[_HASH].hex()
    return entries


def _hash_of(entry: StreamEntry, seed: bytes, previous: str) -> bytes:
    kind, at, data = orjson.loads(entry.fields[_EVENT])
    return bytes.fromhex(event_hash(seed, previous, entry.seq, kind, at, data))
