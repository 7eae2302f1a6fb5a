"""The house bots. Each is one function from a position to a move, like anyone else's bot."""

from domain.bots.playouts import search
from domain.games.interface import Bot, Move, Position
from domain.games.registry import GAMES


def random(position: Position) -> Move:
    legal: list[Move] = position.snapshot["legal"]
    return position.random.choice(legal)


def heuristic(position: Position) -> Move:
    return GAMES[position.snapshot["game"]].heuristic(position)


HOUSE_BOTS: dict[str, Bot] = {"random": random, "heuristic": heuristic, "search": search}

SLOW_BOTS = frozenset({"search"})
"""House bots that take long enough over a move to need workers of their own."""
