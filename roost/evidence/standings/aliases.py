"""What is shown in place of banned players' names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cache

from domain.ladders.entries import Row, row_name
from domain.names import normalize_name

_IN_WORD = r"[\w\u0300-\u036f]"  # with accents, as the text is decomposed


_key_of_banned = cache(normalize_name)
"""Aliases are made again for each new one, and there may be many thousands."""


class Aliases:
    """The alias of each banned name. Names for which `key` gives the same are one name.

    The names in `closed` are those whose players closed their own accounts.
    """

    def __init__(
        self,
        by_name: Mapping[str, str],
        key: Callable[[str], str] | None = None,
        closed: Iterable[str] = (),
    ) -> None:
        self.by_name, self._key, self._closed = by_name, key or normalize_name, frozenset(closed)
        self._by_key = dict(zip(map(key or _key_of_banned, by_name), by_name.values(), strict=True))
        self._closed_keys = frozenset(map(key or _key_of_banned, self._closed))
        self._in_any_text = _Words({it: by_name[it] for it in by_name if it not in self._closed})
        self._kept = frozenset[str]()
        self._variants: dict[frozenset[str], Aliases] = {}

    def is_closed(self, name: str) -> bool:
        return bool(self._closed) and self._key(name) in self._closed_keys

    def keeping(self, names: Iterable[str]) -> "Aliases":
        """Return aliases that show these names as they are. The same names give the same object."""
        if not (kept := frozenset(map(self._key, names))):
            return self
        if kept not in self._variants:
            self._variants[kept] = copy(self)
            self._variants[kept]._kept = kept
        return self._variants[kept]

    def name(self, name: str) -> str:
        """Return what to show for a player's name."""
        if not self._by_key or (key := self._key(name)) in self._kept:
            return name
        return self._by_key.get(key, name)

    def text(self, text: str, *owners: str) -> str:
        """Return a user's text, with an alias for each banned name that is a whole word in it.

        Anyone can register a common word and close the account. So a closed name is replaced only
        if it is among the `owners`: the players whose text this is, or whom it is about.
        """
        wanted = [self._in_any_text]
        if closed := [it for it in owners if self.is_closed(it) and self.name(it) != it]:
            wanted.append(_Words({name: self.name(name) for name in closed}))
        if not any(words.aliases for words in wanted):
            return text
        folded = list(map(_folded, text))
        places = [place for place, letters in enumerate(folded) for _ in letters]
        found = [each for words in wanted for each in words.find("".join(folded))]
        shown, done = [], 0
        for start, end, alias in sorted(found, key=lambda each: (each[0], -each[1])):
            if places[start] >= done:
                shown += [text[done : places[start]], alias]
            done = max(done, places[end - 1] + 1)
        return "".join([*shown, text[done:]])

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


class _Words:
    """Some names with their aliases, to be found as whole words in folded text."""

    def __init__(self, by_name: Mapping[str, str]) -> None:
        self.aliases = {" ".join(_folded(name).split()): it for name, it in by_name.items()}
        longest_first = sorted(self.aliases, key=len, reverse=True)
        names = "|".join(" +".join(map(re.escape, name.split())) for name in longest_first)
        self._pattern = re.compile(f"(?<!{_IN_WORD})(?:{names})(?!{_IN_WORD})")

    def find(self, folded: str) -> Iterator[tuple[int, int, str]]:
        """Yield the start, the end and the alias of each name in a text."""
        for found in self._pattern.finditer(folded) if self.aliases else ():
            yield *found.span(), self.aliases[" ".join(found[0].split())]


def _folded(text: str) -> str:
    """Remove what does not count in a name, one character at a time, and keep the spaces."""
    return "".join(
        " " if each.isspace() else unicodedata.normalize("NFKD", normalize_name(each))
        for each in text
    )


NO_ALIASES = Aliases({})
