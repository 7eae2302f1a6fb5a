"""Putting aliases in place of banned players' names, in any answer that is not signed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from domain.ladders.entries import row_name

# The API's fields, by what they hold. A new field that can hold a player's name belongs here.
_NAMES = frozenset({"name", "creator", "player", "opponent", "leader", "allowed"})
_KEYED_BY_NAME = "ratings"
_PROSE = frozenset({"sentence", "text", "ruling"})
_SIGNED = frozenset({"events", "receipt", "opened", "late"})
_NOT_USERS_TEXT = frozenset({"view", "legal", "default_move", "options", "result"})
_ONLY_IN_LADDERS = frozenset({"games_played", "played"})


class NameMask:
    """`aliases` has what to show for each name. A ladder's other rows map to themselves."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        longest_first = sorted(aliases, key=len, reverse=True)
        self._in_prose = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
        self._in_json = re.compile(b"|".join(re.escape(orjson.dumps(it)[1:-1]) for it in aliases))

    def as_json(self, answer: Any) -> bytes:
        """Encode an answer. Most have no banned name, and are not copied."""
        content = orjson.dumps(answer)
        if self.aliases and self._may_have_name(answer, content):
            return orjson.dumps(self.apply(answer))
        return content

    def apply(self, answer: Any) -> Any:
        """Return a masked copy of an answer."""
        if not self.aliases:
            return answer
        if isinstance(answer, dict) and "standings" in answer:
            rows = [(row["name"], row["player"]) for row in answer["standings"]]
            masked = self.with_rows(rows)._value("", answer)
            for row, (_, player) in zip(masked["standings"], rows, strict=True):
                if player in self.aliases and row["version"] is not None:
                    row["version"] = row["name"].rpartition("@")[2]
            return masked
        return self._value("", answer)

    def with_rows(self, rows: Iterable[tuple[str, str]]) -> "NameMask":
        """Return the mask for a ladder whose rows have these names and players.

        A version is its player's text too, so a banned player's versions become numbers.
        """
        aliases, versions = dict(self.aliases), Counter[str]()
        for row, player in sorted(rows):
            if player not in self.aliases:
                aliases[row] = row
            elif row != player:
                versions[player] += 1
                aliases[row] = row_name(self.aliases[player], str(versions[player]))
        return NameMask(aliases)

    def name(self, name: str) -> str:
        return self.aliases.get(name, name)

    def prose(self, text: str) -> str:
        if not self.aliases:
            return text
        return self._in_prose.sub(lambda found: self.aliases[found[0]], text)

    def _may_have_name(self, answer: Any, content: bytes) -> bool:
        if isinstance(answer, dict) and "legal" in answer:
            # A snapshot answers each move. With 50 bans, searching its bytes would take 0.2 ms.
            names = answer["creator"], *(seat["name"] for seat in answer["seats"])
            return any(name in self.aliases for name in names)
        return self._in_json.search(content) is not None

    def _value(self, field: str, value: Any) -> Any:
        if field in _SIGNED or field in _NOT_USERS_TEXT:
            return value
        if isinstance(value, str):
            if field in _NAMES:
                return self.name(value)
            return self.prose(value) if field in _PROSE else value
        if isinstance(value, list):
            return [self._value(field, item) for item in value]
        if not isinstance(value, dict):
            return value
        if field == _KEYED_BY_NAME:
            return {self.name(name): item for name, item in value.items()}
        masked = {key: self._value(key, item) for key, item in value.items()}
        if "name" in value and not _ONLY_IN_LADDERS.isdisjoint(value):
            masked["name"] = self.prose(value["name"])  # a ladder is often named after its creator
        if "filed_at" in value:
            masked["reason"] = self.prose(value["reason"])  # elsewhere, a reason is a fixed word
        return masked
