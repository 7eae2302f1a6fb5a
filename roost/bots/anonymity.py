"""Keeps from a bot who its opponents are."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

from roost.bots.position import LazyPosition, Position

_SHOWN_AS_THEY_ARE = (
    *("game", "status", "created_at", "options", "result", "rules", "seq", "step", "turn", "now"),
    *("you", "awaiting", "left", "deadline", "legal", "default_move", "view"),
)


class Anonymiser:
    """Calls each seat `seat N`, and replaces what a name could be worked out from.

    That is a game's id, which gives its place in the schedule; a seat's entropy, which has its key;
    and every hash, against which a guess could be tested.
    """

    def __init__(self) -> None:
        self._key = os.urandom(16)

    def position(self, real: Position) -> Position:
        snapshot = real.snapshot
        shown = {name: snapshot[name] for name in _SHOWN_AS_THEY_ARE if name in snapshot}
        shown |= self._about_the_table(snapshot) | {"hash": self._other(snapshot["hash"])}
        return LazyPosition.of(shown, lambda: list(map(self._event, real.events)), real.random)

    def _about_the_table(self, real: Mapping[str, Any]) -> dict[str, Any]:
        seats = [it | {"kind": "player", "name": f"seat {n}"} for n, it in enumerate(real["seats"])]
        hidden = {"id": self._other(real["id"])[:24], "commitment": self._other(real["id"])}
        return hidden | {"seats": seats, "creator": None, "ladder": None, "rematch_of": None}

    def _event(self, real: dict[str, Any]) -> dict[str, Any]:
        data = real["data"]
        if real["type"] == "created":
            data = data | self._about_the_table(data)
        elif real["type"] in ("joined", "unseated"):
            data = data | {"name": f"seat {data['seat']}", "entropy": None}
        elif real["type"] == "finished":
            data = data | {"seed": None}
        return real | {"data": data, "hash": self._other(real["hash"])}

    def _other(self, text: str) -> str:
        return hashlib.blake2s(text.encode(), key=self._key).hexdigest()
