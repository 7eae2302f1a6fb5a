"""Types of answers: players. `./run generate` writes this file; do not edit it."""

from typing import Literal, TypedDict

from roost.client.shapes.games import GameSummary, Snapshot


class Player(TypedDict):
    id: str
    name: str
    bot: bool
    games: list[Snapshot]
    hosted: list[GameSummary]


class Token(TypedDict):
    id: str
    label: str
    scope: Literal["full", "read"]
    created_at: str | None
    current: bool


class NewToken(Token):
    token: str
