"""A position in a feed, as the text that a reader keeps."""

import struct
import zlib
from base64 import b64decode, urlsafe_b64encode

from service.errors import invalid
from service.storage.feed import Position

_LAYOUT = struct.Struct(">I16Q")
_CHECK_BYTES = 3


def cursor_of(position: Position, player: str | None) -> str:
    """Return the cursor for a position in a player's feed, or with None in the public one."""
    packed = _LAYOUT.pack(position.generation, *position.places)
    return urlsafe_b64encode(packed + _check(packed, player)).decode()


def position_in(cursor: str, player: str | None) -> Position:
    """Read a cursor. One of another feed is refused, as it would silently skip entries."""
    try:
        whole = b64decode(cursor, b"-_", validate=True)
        packed, check = whole[:-_CHECK_BYTES], whole[-_CHECK_BYTES:]
        generation, *places = _LAYOUT.unpack(packed)
    except (ValueError, struct.error):
        raise invalid("cursor", "give `now`, or a cursor of this feed, unchanged") from None
    if check != _check(packed, player):
        raise invalid("cursor", "it has been changed, or is of another feed or player")
    return Position(generation, tuple(places))


def _check(packed: bytes, player: str | None) -> bytes:
    return zlib.crc32(packed + (player or "").encode()).to_bytes(4)[:_CHECK_BYTES]
