"""The filters of a search, and the server's answers about a player's past."""

from datetime import date
from typing import Literal, TypedDict


class Filters(TypedDict, total=False):
    """A `datetime` needs a time zone. A `date` is a whole day in UTC, and is included."""

    game: str | None
    status: Literal["waiting", "running", "finished"] | None
    player: str | None
    ladder: str | None
    opponent: str | None
    winner: str | None
    loser: str | None
    since: str | date | None
    until: str | date | None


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
