"""The server's answers about players."""

from typing import TypedDict

from roost.client.shapes.games import GameSummary, Snapshot


class Player(TypedDict):
    id: str
    name: str
    bot: bool
    games: list[Snapshot]
    hosted: list[GameSummary]
