"""The registry of games. docs/reference/adding-a-game.md says how to add one."""

from typing import Any

from domain.games.cluk_cluk import CLUK_CLUK
from domain.games.interface import Game
from domain.games.piou_piou import PIOU_PIOU

GAMES: dict[str, Game[Any]] = {}
"""The newest rules of each game, by name. New tables use these."""

VERSIONS: dict[tuple[str, int], Game[Any]] = {}
"""Every version of every game, by (name, version). A log keeps the version it began with."""


def register(game: Game[Any]) -> None:
    """Add a game, or another version of a game's rules."""
    if (game.name, game.version) in VERSIONS:
        raise ValueError(f"version {game.version} of {game.name} is already registered")
    VERSIONS[game.name, game.version] = game
    if game.name not in GAMES or game.version > GAMES[game.name].version:
        GAMES[game.name] = game


register(PIOU_PIOU)
register(CLUK_CLUK)
