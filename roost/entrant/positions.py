"""The positions of one game, whose events are fetched only if the bot reads them."""

import json
from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any

from roost.bots import Position
from roost.client import Client
from roost.client.shapes import Snapshot


class Sitting:
    """What a bot has of one game from move to move: its events so far, and its own `random`."""

    def __init__(self, client: Client, game_id: str) -> None:
        self._client, self._game_id = client, game_id
        self._events: list[Any] = []
        self._random = Random()

    def position(self, snapshot: Snapshot) -> Position:
        """The bot may change it, so it gets a copy."""
        position = _Unread(json.loads(json.dumps(snapshot)), (), self._random)
        position.defer(lambda: self._through(snapshot["seq"]))
        return position

    def _through(self, seq: int) -> list[dict[str, Any]]:
        if len(self._events) < seq:
            self._events += self._client.events(self._game_id, after=len(self._events))
        return self._events[:seq]


class _Unread(Position):
    """Its `events` are a true list, as in the arena, but one that is made on first use."""

    def defer(self, fetch: Callable[[], list[dict[str, Any]]]) -> None:
        vars(self)["_fetch"] = fetch
        del vars(self)["events"]

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        fetched: list[dict[str, Any]] = vars(self)["_fetch"]()
        return fetched

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self.snapshot, self.events, self.random)
