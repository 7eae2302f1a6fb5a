"""A hint: the evaluator's best move in a position, and a sentence that says why."""

from typing import Any, TypedDict

from domain.analysis.chances import values_in
from domain.games.interface import Position
from domain.table.simulation import game_of


class Hint(TypedDict):
    """The move that the evaluator thinks best, from only what your seat may see."""

    step: int
    move: dict[str, Any]
    why: str
    chance: float


def hint_for(position: Position) -> Hint:
    """Return the hint for an awaited seat. Of equally good moves, it has the first legal one."""
    snapshot, values = position.snapshot, values_in(position)
    best = max(values)
    move = snapshot["legal"][values.index(best)]
    why = game_of(snapshot).explain_hint(snapshot, move)
    return {"step": snapshot["step"], "move": move, "why": why, "chance": round(best, 4)}
