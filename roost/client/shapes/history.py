"""Types of answers: history. `./run generate` writes this file; do not edit it."""

from typing import Literal, TypedDict

from roost.client.shapes.filters import Filters as Filters


class GameRecord(TypedDict):
    game: str
    played: int
    won: int
    shared: int
    lost: int


class LadderRecord(GameRecord):
    id: str
    name: str
    status: Literal["running", "finished", "stopped"]


class Profile(TypedDict):
    id: str
    name: str
    bot: bool
    house: bool
    records: list[GameRecord]
    ladders: list[LadderRecord]


class DisputeSummary(TypedDict):
    id: str
    game: str
    seat: int
    name: str
    seq: int
    reason: str
    filed_at: str
    status: Literal["open", "upheld", "rejected"]
    ruling: str | None
    closed_at: str | None
