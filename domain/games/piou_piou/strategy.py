"""How the house plays Piou Piou."""

from domain.game import Move, Position

_PREFERENCE = ("defend", "hatch", "lay", "steal", "discard", "concede")


def heuristic(position: Position) -> Move:
    legal: list[Move] = position.snapshot["legal"]
    best = min((move["type"] for move in legal), key=_PREFERENCE.index)
    return position.random.choice([move for move in legal if move["type"] == best])
