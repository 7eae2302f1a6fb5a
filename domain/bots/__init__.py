"""The house bots. Each is one function from a position to a move, like anyone else's bot."""

from collections.abc import Callable
from typing import Any

from domain.bots import evaluating, playouts
from domain.bots.names import SECOND_NAMES, bot_called
from domain.errors import invalid
from domain.games.interface import Bot, Game, Move, Position
from domain.table.simulation import game_of
from domain.text import join_words


def random(position: Position) -> Move:
    """Play any legal move."""
    legal: list[Move] = position.snapshot["legal"]
    return position.random.choice(legal)


def heuristic(position: Position) -> Move:
    """Play by the game's own rules of thumb."""
    game = game_of(position.snapshot)
    if game.heuristic is None:
        raise ValueError(_no_such_bot(game, "heuristic"))
    return game.heuristic(position)


def search(position: Position, *, used: Callable[[], float] | None = None) -> Move:
    """Try each legal move in many playouts, and play the best.

    The number of playouts is fixed, unless `used` is given to tell what share of its time is spent.
    """
    game = game_of(position.snapshot)
    if game.search is None:
        raise ValueError(_no_such_bot(game, "search"))
    if used:
        return playouts.best_move_in_time(game.search, position, used)
    return playouts.best_move(game.search, position)


def expert(position: Position) -> Move:
    """Play the move to which the evaluator gives the best chance of winning."""
    return evaluating.best_move(position)


def gentle(position: Position) -> Move:
    """Play sensibly, but often make a slightly worse move than the best."""
    return evaluating.likely_move(position)


HOUSE_BOTS: dict[str, Bot] = {
    "random": random,
    "heuristic": heuristic,
    "search": search,
    "expert": expert,
    "gentle": gentle,
}

HOUSE_BOT_NAMES = (*HOUSE_BOTS, *SECOND_NAMES.values())
"""Every name under which a house bot may play."""

SLOW_BOTS = frozenset({"search"})
"""House bots that take long enough over a move to need workers of their own."""


def house_bots_for(game: Game[Any]) -> list[str]:
    """Return the names of the house bots that can play a game."""
    return [name for name in HOUSE_BOTS if _can_play(game, name)]


def require_house_bot(game: Game[Any], name: str, field: str) -> None:
    """Refuse a request whose `field` names a house bot that cannot play the game."""
    if bot_called(name) not in house_bots_for(game):
        raise invalid(field, _no_such_bot(game, name))


def _can_play(game: Game[Any], name: str) -> bool:
    if name in ("expert", "gentle"):
        return bool(game.search and game.evaluator)
    return bool({"heuristic": game.heuristic, "search": game.search}.get(name, True))


def _no_such_bot(game: Game[Any], name: str) -> str:
    return f"{game.title} has no {name} bot; choose {join_words(house_bots_for(game), 'or')}"
