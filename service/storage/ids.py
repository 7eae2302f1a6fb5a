"""The ids of games, ladders and players. They are part of the stored format."""

import hashlib
import re
import secrets
import unicodedata
from functools import lru_cache

_ID = re.compile(r"[0-9a-f]{24}")

PASTED_BY_ACCIDENT = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u2060\ufeff]")
"""Soft hyphens, direction marks and spaces of no width, which come along with copied text."""

# Characters that a name may have, but that show as nothing by themselves: joiners, tags, the
# printable part of Unicode's Default_Ignorable_Code_Point, and the empty braille cell.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    f"\U000e0020-\U000e007f\U000e0100-\U000e01ef]|{PASTED_BY_ACCIDENT.pattern}"
)


def new_id(micros: int) -> str:
    """Make an id for a game or a ladder. It begins with the time, so ids sort by age."""
    return f"{micros:013x}{secrets.randbits(44):011x}"


def id_micros(some_id: str) -> int:
    """Return when the id of a game or a ladder was made, in microseconds since the Unix epoch."""
    return int(some_id[:13], 16)


def lowest_id(millis: int) -> str:
    """Return a text that sorts after all ids made before this time, and before all others."""
    return "g" if millis * 1000 >= 16**13 else f"{max(millis, 0) * 1000:013x}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


@lru_cache(maxsize=10_000)
def player_id(name: str) -> str:
    """Return the id of the player with this name. It is a digest, so it is safe in a key."""
    return hashlib.sha256(normalize_name(name).encode(errors="replace")).hexdigest()[:24]


@lru_cache(maxsize=10_000)
def normalize_name(name: str) -> str:
    """Remove the differences that do not count in a name: case, spacing and Unicode form."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
