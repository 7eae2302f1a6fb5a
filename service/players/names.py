"""Which names a player or a ladder may have."""

import re
import unicodedata

from service.errors import invalid
from service.storage.ids import PASTED_BY_ACCIDENT, normalize_name

_JOINERS = "\u200c\u200d"
# A joiner shapes the letter or the emoji before it. After anything else it does nothing.
_IDLE_JOINERS = re.compile(rf"(?:^|(?<=[\x00-\x7f{_JOINERS}]))[{_JOINERS}]+")
_ALSO_PRINTABLE = re.compile(
    f"[{_JOINERS}]"
    "|\U0001f3f4[\U000e0030-\U000e007a]{2,7}\U000e007f"  # a region's flag, such as Scotland's
    "|[\U0001f300-\U0001faff]"  # emoji, of which some are newer than Python's tables
)
ALIAS = re.compile(r"\[banned [0-9]+\]")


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
