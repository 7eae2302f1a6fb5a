"""What happened in one game, seat by seat. Ladders and tournaments both report in this form."""

from collections.abc import Container, Hashable, Sequence
from typing import NamedTuple


class SeatResult(NamedTuple):
    """`rank` is 1 for a winner, and equal for a tie. It is None if the game ended without ranks.

    `name` is that of a row in the standings. An `absent` entrant forfeited without being seated.
    A game that was `missed` counts against that entrant, and for nobody else.
    """

    name: str
    rank: int | None
    forfeited: bool = False
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0
    absent: bool = False
    missed: bool = False


class GameResult(NamedTuple):
    """A game that has ended. `not_counted` is the reason why it does not count, if it does not.

    Games that were played on the same cards have the same `deal`. None is a deal of its own.
    """

    game: str
    seats: tuple[SeatResult, ...]
    not_counted: str | None = None
    deal: Hashable | None = None
    ended_at: str | None = None


def with_missed(seats: Sequence[SeatResult], missed: Container[int]) -> tuple[SeatResult, ...]:
    """Mark the seats that missed a game. If fewer than two came, nobody has a rank in it."""
    marked = [seat._replace(missed=number in missed) for number, seat in enumerate(seats)]
    was_played = sum(not seat.missed for seat in marked) >= 2
    return tuple(marked if was_played else (seat._replace(rank=None) for seat in marked))
