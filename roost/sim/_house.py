"""The house bots, as functions like an author's own."""

from collections.abc import Mapping
from typing import Any

from domain import bots
from roost.bots.position import Bot, Move, Position


def random(position: Position) -> Move:
    """Play any legal move."""
    return _ask("random", position)


def heuristic(position: Position) -> Move:
    """Play by the game's rules of thumb."""
    return _ask("heuristic", position)


def search(position: Position) -> Move:
    """Try each legal move in many playouts, and play the best."""
    return _ask("search", position)


def expert(position: Position) -> Move:
    """Play the move to which the evaluator gives the best chance of winning."""
    return _ask("expert", position)


def gentle(position: Position) -> Move:
    """Play sensibly, but often make a slightly worse move than the best."""
    return _ask("gentle", position)


HOUSE_BOTS: Mapping[str, Bot] = {
    bot.__name__: bot for bot in (random, heuristic, search, expert, gentle)
}


def _ask(name: str, position: Any) -> Move:
    if not position.snapshot["legal"]:
        raise ValueError(f"{name} has no move to make: the game does not await this seat")
    return dict(bots.HOUSE_BOTS[name](position))  # a copy, because the rules reuse their moves
