"""Reducing a name to its skeletons (Unicode's UTS 39). Names that share one look alike."""

import unicodedata
from functools import cache

from domain.names import normalize_name
from service.storage.lookalikes import Look


def look_of(name: str) -> Look:
    """Return a name with the skeletons of its spellings.

    Case does not count in a name, but it does in Unicode's data: the Cyrillic letter en looks like
    H only as a capital. So there is a skeleton for each way to write the name.
    """
    spellings = {name, normalize_name(name), name.upper() if name.isascii() else name}
    return Look(name, frozenset(_skeleton(normalize_name(_skeleton(it))) for it in spellings))


def _skeleton(text: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """Map each confusable character to the text that stands for its whole group."""
    # Imported here, because importing reads a megabyte of data that only a sign-up needs.
    from confusable_homoglyphs.confusables import confusables_data

    # The library lists each pair both ways, and puts U+200E around right-to-left text.
    alike = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for text, others in confusables_data.items()
    }

    def rank(text: str) -> tuple[int, int, str]:
        """A prototype is paired with all of its group, and only a prototype can be a sequence."""
        return -len(alike[text]), -len(text), text

    return {
        ord(text): min(text, *others, key=rank) for text, others in alike.items() if len(text) == 1
    }
