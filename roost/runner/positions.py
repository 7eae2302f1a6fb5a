"""Builds the positions that a bot is given. Events are fetched only if the bot reads them."""

from functools import partial
from random import Random
from typing import Any

from roost.bots import Position
from roost.bots.position import LazyPosition
from roost.client import Client
from roost.client.shapes import Snapshot


class GamePositions:
    """Builds one game's positions, keeping its events and its `random` from move to move."""

    def __init__(self, client: Client, game_id: str) -> None:
        self._client, self._game_id = client, game_id
        self._events: list[Any] = []
        self._random = Random()

    def position(self, snapshot: Snapshot) -> Position:
        fetch = partial(self._events_up_to, snapshot["seq"], snapshot["hash"])
        return LazyPosition.of(dict(snapshot), fetch, self._random)

    def _events_up_to(self, seq: int, digest: str) -> list[dict[str, Any]]:
        """Return the log up to a snapshot. Drop the events that are kept if it has gone back."""
        known = self._events
        if 0 < len(known) < seq:
            newer = self._client.events(self._game_id, after=len(known) - 1)
            known = known + newer[1:] if newer and newer[0]["hash"] == known[-1]["hash"] else []
        if len(known) < seq or known[seq - 1]["hash"] != digest:
            known = self._client.events(self._game_id)
        self._events = known
        return known[:seq]
