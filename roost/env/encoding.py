"""How a game is put into numbers. Seats count from the observer, so one policy fits any seat."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from domain.games.interface import Move

Feature = tuple[int, int]
"""A value, and the most that it can be."""


class Encoding(NamedTuple):
    name: str
    game: str
    moves: Callable[[int], Sequence[Move]]
    """(seats) → by action, the move that it is for seat 0."""
    features: Callable[[Mapping[str, Any], Sequence[int], int], Iterable[Feature]]
    """(a seat's view, the seats going up from it, the turn) → its observation."""


def for_seat(move: Move, seat: int, seats: int) -> Move:
    """One of seat 0's moves, turned round the table to another seat."""
    return {
        field: (value + seat) % seats if field in ("source", "target") else value
        for field, value in move.items()
    }
