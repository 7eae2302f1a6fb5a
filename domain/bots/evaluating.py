"""The `expert` and `gentle` bots: they ask the evaluator what each move is worth."""

from domain.analysis.chances import evaluator_of, values_in
from domain.games.interface import Move, Position
from domain.table.simulation import game_of

_ALMOST_NOTHING = 1e-12


def best_move(position: Position) -> Move:
    """Choose the move with the best chance of winning."""
    values = values_in(position)
    legal: list[Move] = position.snapshot["legal"]
    best = max(values)
    return position.random.choice([m for m, v in zip(legal, values, strict=True) if v == best])


def likely_move(position: Position) -> Move:
    """Choose at random: often a slightly worse move than the best, and seldom a much worse one."""
    gentleness = evaluator_of(game_of(position.snapshot)).gentleness
    odds = [(v + _ALMOST_NOTHING) / (1 - v + _ALMOST_NOTHING) for v in values_in(position)]
    weights = [(own / max(odds)) ** (1 / gentleness) for own in odds]
    legal: list[Move] = position.snapshot["legal"]
    return position.random.choices(legal, weights)[0]
