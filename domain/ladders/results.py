"""What happened in one game, seat by seat. Ladders and tournaments both report in this form."""

from collections.abc import Hashable
from typing import NamedTuple


class Competitor(NamedTuple):
    """Who has a row in the standings: an entrant, or one version of it. No version is ""."""

    name: str
    version: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.version})" if self.version else self.name


class SeatResult(NamedTuple):
    """`rank` is 1 for a winner, and equal for a tie. It is None if the game ended without ranks."""

    name: str
    rank: int | None
    version: str = ""
    forfeited: bool = False
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0

    @property
    def competitor(self) -> Competitor:
        return Competitor(self.name, self.version)


class GameResult(NamedTuple):
    """A game that has ended. `not_counted` is the reason why it does not count, if it does not.

    Games that were played on the same cards have the same `deal`. None is a deal of its own.
    """

    game: str
    seats: tuple[SeatResult, ...]
    not_counted: str | None = None
    deal: Hashable | None = None
