"""What is shown in place of banned players' names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from domain.ladders.entries import Row, row_name
from domain.names import normalize_name

_IN_WORD = r"[\w\u0300-\u036f]"  # with accents, as the text is decomposed


class Aliases:
    """The alias of each banned name. Names for which `key` gives the same are one name."""

    def __init__(
        self, by_name: Mapping[str, str], key: Callable[[str], str] = normalize_name
    ) -> None:
        self.by_name, self._key = by_name, key
        self._by_key = {key(name): alias for name, alias in by_name.items()}
        self._by_words = {" ".join(_folded(name).split()): it for name, it in by_name.items()}
        longest_first = sorted(self._by_words, key=len, reverse=True)
        names = "|".join(" +".join(map(re.escape, name.split())) for name in longest_first)
        self._in_text = re.compile(f"(?<!{_IN_WORD})(?:{names})(?!{_IN_WORD})")

    def name(self, name: str) -> str:
        """Return what to show for a player's name."""
        return self._by_key.get(self._key(name), name) if self._by_key else name

    def text(self, text: str) -> str:
        """Return a user's text, with an alias for each banned name that is a whole word in it."""
        if not self.by_name:
            return text
        folded = list(map(_folded, text))
        places = [place for place, letters in enumerate(folded) for _ in letters]
        shown = list(text)
        for found in reversed(list(self._in_text.finditer("".join(folded)))):
            alias = self._by_words[" ".join(found[0].split())]
            shown[places[found.start()] : places[found.end() - 1] + 1] = [alias]
        return "".join(shown)

    def rows(self, rows: Iterable[Row]) -> dict[str, Row]:
        """Return a ladder's rows as they are shown, by their real names.

        A version is its player's text too, so a banned player's versions become numbers.
        """
        shown, versions = {}, Counter[str]()
        for row in sorted(rows, key=lambda row: row.name):
            player, version = self.name(row.player), row.version
            if player != row.player and version is not None:
                versions[player] += 1
                version = str(versions[player])
            shown[row.name] = replace(
                row, name=row_name(player, version), player=player, version=version
            )
        return shown


def _folded(text: str) -> str:
    """Remove what does not count in a name, one character at a time, and keep the spaces."""
    return "".join(
        " " if each.isspace() else unicodedata.normalize("NFKD", normalize_name(each))
        for each in text
    )


NO_ALIASES = Aliases({})
