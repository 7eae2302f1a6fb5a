"""The `expert` and `gentle` bots: they ask the evaluator what each move is worth."""

from typing import Any

from domain.analysis.chances import evaluator_of, move_values
from domain.games.interface import Move, Position, SearchSupport
from domain.table.simulation import game_of

_ALMOST_NOTHING = 1e-12


def best_move(support: SearchSupport[Any], position: Position) -> Move:
    """Choose the move with the best chance of winning."""
    values = _values(support, position)
    legal: list[Move] = position.snapshot["legal"]
    best = max(values)
    return position.random.choice([m for m, v in zip(legal, values, strict=True) if v == best])


def likely_move(support: SearchSupport[Any], position: Position) -> Move:
    """Choose at random: often a slightly worse move than the best, and seldom a much worse one."""
    gentleness = evaluator_of(game_of(position.snapshot)).gentleness
    odds = [(v + _ALMOST_NOTHING) / (1 - v + _ALMOST_NOTHING) for v in _values(support, position)]
    weights = [(own / max(odds)) ** (1 / gentleness) for own in odds]
    legal: list[Move] = position.snapshot["legal"]
    return position.random.choices(legal, weights)[0]


def _values(support: SearchSupport[Any], position: Position) -> list[float]:
    """Value each legal move. Any guess at the hidden cards will do, since none of them is read."""
    snapshot, state = position.snapshot, next(support.sample_states(position))
    return move_values(
        game_of(snapshot), state, snapshot["you"], snapshot["legal"], snapshot["left"]
    )
