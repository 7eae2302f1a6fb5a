"""A finished game's stream as one compressed value. The layout is part of the stored format.

Every field of every entry is kept as it is, so the archive need not know what the fields mean.
"""

import struct
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from service.storage.redis.streams import Entry

_NUMBER = struct.Struct(">I")


class ArchivedLog(NamedTuple):
    head: bytes  # the hash of the last event
    audited: bytes | None  # the log's digest, if it passed its audit
    entries: bytes  # from `pack`


def pack(entries: Sequence[Entry]) -> bytes:
    """Return zlib of the count of 32-bit numbers, those numbers, and then the fields' bytes.

    An entry's numbers are its seq, its count of fields, and their lengths. The fields' bytes are
    ordered by position in the entry and then by seq: like next to like compresses better.
    """
    numbers = [n for seq, fields in entries for n in (seq, len(fields), *map(len, fields))]
    widest = max(len(entry.fields) for entry in entries)
    packer = zlib.compressobj(9)
    parts = [packer.compress(struct.pack(f">{len(numbers) + 1}I", len(numbers), *numbers))]
    for place in range(widest):
        column = b"".join(fields[place] for _, fields in entries if place < len(fields))
        parts.append(packer.compress(column))
        if len(column) > 1000:
            parts.append(packer.flush(zlib.Z_BLOCK))  # hashes and text each get their own codes
    return b"".join(parts) + packer.flush()


def unpack(packed: bytes) -> list[Entry]:
    """Undo `pack`. Raise `ValueError` if the value is damaged: zlib has a checksum."""
    try:
        raw = zlib.decompress(packed)
        (count,) = _NUMBER.unpack_from(raw)
        numbers = iter(struct.unpack_from(f">{count}I", raw, _NUMBER.size))
    except (zlib.error, struct.error) as error:
        raise ValueError("the packed log is damaged") from error
    shapes = [(seq, list(islice(numbers, next(numbers)))) for seq in numbers]
    entries, at = [Entry(seq, []) for seq, _ in shapes], (count + 1) * _NUMBER.size
    for place in range(max(len(lengths) for _, lengths in shapes)):
        for entry, (_, lengths) in zip(entries, shapes, strict=True):
            if place < len(lengths):
                entry.fields.append(raw[at : at + lengths[place]])
                at += lengths[place]
    return entries
