"""Players' names: which are allowed, and which count as the same."""

import hashlib
import unicodedata
from functools import lru_cache

from domain.refusal import invalid

# Letters and symbols that print as nothing: Hangul fillers, the empty braille cell, the grapheme
# joiner and the variation selectors.
_INVISIBLE = dict.fromkeys([0x115F, 0x1160, 0x2800, 0x034F, *range(0xFE00, 0xFE10)])


def check_name(name: str, field: str = "name") -> None:
    if not name.isprintable():
        raise invalid(field, "use printable characters only, with no control or format characters")
    if not _folded(name):
        raise invalid(field, "it may not be blank")


@lru_cache(maxsize=10_000)
def id_of(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form; safe in a key."""
    return hashlib.sha256(_folded(name).encode(errors="replace")).hexdigest()[:24]


def _folded(name: str) -> str:
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(plain.translate(_INVISIBLE).split())
