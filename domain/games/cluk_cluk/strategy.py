"""How the house plays Cluk Cluk."""

from domain.game import Move, Position

_PREFERENCE = ("take", "eat", "pass", "hoard", "hide", "shove")


def heuristic(position: Position) -> Move:
    legal: list[Move] = position.snapshot["legal"]
    best = min((move["type"] for move in legal), key=_PREFERENCE.index)
    return position.random.choice([move for move in legal if move["type"] == best])
