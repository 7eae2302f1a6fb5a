"""What the evaluator thinks of each legal move in a position."""

from random import Random
from typing import Any, NamedTuple

from domain.analysis.chances import values_in
from roost.bots.position import LazyPosition, Move, Position


class MoveValue(NamedTuple):
    """A legal move, and the seat's estimated chance of winning after it, from 0 to 1."""

    move: Move
    chance: float


def move_values(position: Position) -> list[MoveValue]:
    """Estimate each legal move from what the position's seat knows. The best comes first."""
    if not (legal := position.snapshot["legal"]):
        raise ValueError("there is no move to value: the game does not await this seat")
    # A copy, so that the bot's own `random` is not used.
    copy: Any = LazyPosition.of(position.snapshot, lambda: list(position.events), Random(0))
    values = values_in(copy)
    return sorted(map(MoveValue, map(dict, legal), values), key=lambda value: -value.chance)
