"""What the evaluator thinks of each legal move in a position."""

from random import Random
from typing import Any, NamedTuple

from domain.analysis import chances
from domain.table.simulation import game_of
from roost.bots.position import LazyPosition, Move, Position


class MoveValue(NamedTuple):
    """A legal move, and the seat's estimated chance of winning after it, from 0 to 1."""

    move: Move
    chance: float


def move_values(position: Position) -> list[MoveValue]:
    """Estimate each legal move from what the position's seat knows. The best comes first."""
    snapshot = position.snapshot
    game, legal = game_of(snapshot), snapshot["legal"]
    if not legal:
        raise ValueError("there is no move to value: the game does not await this seat")
    if game.search is None:
        raise ValueError(f"{game.title} has no `search` support, so it cannot sample or estimate")
    # Any guess will do, since the evaluator reads no hidden card. The bot's `random` is not used.
    copy: Any = LazyPosition.of(snapshot, lambda: list(position.events), Random(0))
    state = next(game.search.sample_states(copy))
    values = chances.move_values(game, state, snapshot["you"], legal, snapshot["left"])
    return sorted(map(MoveValue, map(dict, legal), values), key=lambda value: -value.chance)
