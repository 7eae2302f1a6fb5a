"""Builds the positions that a bot is given. Events are fetched only if the bot reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from roost.bots import Position
from roost.bots.position import LazyPosition
from roost.client import Client
from roost.client.shapes import Snapshot


@dataclass
class _Game:
    events: list[Any] = field(default_factory=list)
    random: Random = field(default_factory=Random)

    def extend(self, newer: list[Any]) -> None:
        """Add events that begin with the last known one. Drop all if the log has gone back."""
        known = self.events
        if newer and newer[0]["seq"] == 1:
            self.events = newer
        else:
            is_next = newer and known and newer[0]["hash"] == known[-1]["hash"]
            self.events = known + newer[1:] if is_next else []


class Positions:
    """Keeps each game's events and its `random` from move to move, until it is forgotten."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._games: dict[str, _Game] = {}
        self._reads_events = False

    def games(self) -> list[str]:
        return list(self._games)

    def begin(self, game_id: str) -> _Game:
        return self._games.get(game_id) or self._games.setdefault(game_id, _Game())

    def position(self, snapshot: Snapshot) -> Position:
        game = self.begin(snapshot["id"])
        return LazyPosition.of(dict(snapshot), partial(self._events, game, snapshot), game.random)

    def forget(self, game_id: str) -> None:
        self._games.pop(game_id, None)

    def wanted(self) -> Mapping[str, int]:
        """Once the bot has read any events, ask for every game's with its turns."""
        games = self._games.copy() if self._reads_events else {}
        return {game_id: max(0, len(game.events) - 1) for game_id, game in games.items()}

    def add(self, game_id: str, events: list[Any]) -> None:
        if game := self._games.get(game_id):
            game.extend(events)

    def _events(self, game: _Game, snapshot: Snapshot) -> list[dict[str, Any]]:
        """Return the log up to a snapshot."""
        self._reads_events, seq = True, snapshot["seq"]
        if 0 < len(game.events) < seq:
            game.extend(self._client.events(snapshot["id"], after=len(game.events) - 1))
        known = game.events
        if len(known) < seq or known[seq - 1]["hash"] != snapshot["hash"]:
            known = game.events = self._client.events(snapshot["id"])
        return known[:seq]
