"""Which names a player or a ladder may have, and which are the same name.

`player_id` and `normalize_name` are part of the stored format.
"""

import hashlib
import re
import unicodedata
from functools import lru_cache

from domain.errors import invalid

PASTED_BY_ACCIDENT = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u2060\ufeff]")
"""Soft hyphens, direction marks and spaces of no width, which come along with copied text."""

# Characters that a name may have, but that show as nothing by themselves: joiners, tags, the
# printable part of Unicode's Default_Ignorable_Code_Point, and the empty braille cell.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    f"\U000e0020-\U000e007f\U000e0100-\U000e01ef]|{PASTED_BY_ACCIDENT.pattern}"
)
_JOINERS = "\u200c\u200d"
# A joiner shapes the letter or the emoji before it. After anything else it does nothing.
_IDLE_JOINERS = re.compile(rf"(?:^|(?<=[\x00-\x7f{_JOINERS}]))[{_JOINERS}]+")
_ALSO_PRINTABLE = re.compile(
    f"[{_JOINERS}]"
    "|\U0001f3f4[\U000e0030-\U000e007a]{2,7}\U000e007f"  # a region's flag, such as Scotland's
    "|[\U0001f300-\U0001faff]"  # emoji, of which some are newer than Python's tables
)
ALIAS = re.compile(r"\[banned [0-9]+\]")


@lru_cache(maxsize=10_000)
def player_id(name: str) -> str:
    """Return the id of the player with this name. It is a digest, so it is safe in a key."""
    return hashlib.sha256(normalize_name(name).encode(errors="replace")).hexdigest()[:24]


@lru_cache(maxsize=10_000)
def normalize_name(name: str) -> str:
    """Remove the differences that do not count in a name: case, spacing and Unicode form."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def clean_name(name: str, field: str = "name") -> str:
    """Return a name as it is stored: with plain spaces, and without what pasting may add."""
    spaced = "".join(" " if unicodedata.category(it) == "Zs" else it for it in name)
    name = _IDLE_JOINERS.sub("", PASTED_BY_ACCIDENT.sub("", spaced))
    if not _ALSO_PRINTABLE.sub("", name).isprintable():
        raise invalid(field, "use printable characters only, with no control or format characters")
    if not normalize_name(name):
        raise invalid(field, "it may not be blank")
    return name


def alias(number: int) -> str:
    """Return what is shown in place of a banned player's name."""
    return f"[banned {number}]"


def is_alias(name: str) -> bool:
    return ALIAS.fullmatch(normalize_name(name)) is not None
