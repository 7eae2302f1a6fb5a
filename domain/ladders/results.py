"""What happened in one game, seat by seat. Ladders and tournaments both report in this form."""

from collections.abc import Hashable
from typing import NamedTuple


class SeatResult(NamedTuple):
    """`rank` is 1 for a winner, and equal for a tie. It is None if the game ended without ranks.

    `name` is that of a row in the standings. An `absent` entrant forfeited without being seated.
    """

    name: str
    rank: int | None
    forfeited: bool = False
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0
    absent: bool = False


class GameResult(NamedTuple):
    """A game that has ended. `not_counted` is the reason why it does not count, if it does not.

    Games that were played on the same cards have the same `deal`. None is a deal of its own.
    """

    game: str
    seats: tuple[SeatResult, ...]
    not_counted: str | None = None
    deal: Hashable | None = None
