"""Players' names: which are allowed, and which count as the same."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from domain.errors import invalid

# What counts as printable yet shows as nothing: the rest of Unicode's Default_Ignorable_Code_Point,
# and the empty braille cell. Ids derive from the folded name, so this is part of the stored format.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def check_name(name: str) -> None:
    if not name.isprintable():
        raise invalid("name", "use printable characters only, with no control or format characters")
    if not _folded(name):
        raise invalid("name", "it may not be blank")


@lru_cache(maxsize=10_000)
def id_of(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form; safe in a key."""
    return hashlib.sha256(_folded(name).encode(errors="replace")).hexdigest()[:24]


def _folded(name: str) -> str:
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
