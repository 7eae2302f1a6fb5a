"""The filters of a search for games."""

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
