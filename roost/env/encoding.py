"""Encodes a game as numbers. Seats count from the observer, so one policy fits any seat."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from domain.games.interface import Move

Feature = tuple[int, int]
"""One number of an observation, and its maximum."""


class Encoding(NamedTuple):
    name: str
    game: str
    moves: Callable[[int], Sequence[Move]]
    """(seats) → the move that each action stands for, as seat 0 would make it."""
    features: Callable[[Mapping[str, Any], Sequence[int], int], Iterable[Feature]]
    """(a seat's view, the seats going up from it, the turn) → its observation."""


def for_seat(move: Move, seat: int, seats: int) -> Move:
    """Convert a move of seat 0 to the same move by `seat`, by shifting the seats it names."""
    return {
        field: (value + seat) % seats if field in ("source", "target") else value
        for field, value in move.items()
    }
