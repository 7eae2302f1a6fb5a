"""The registry of games."""

from typing import Any

from domain.games.cluk_cluk import CLUK_CLUK
from domain.games.interface import Game
from domain.games.piou_piou import PIOU_PIOU

GAMES: dict[str, Game[Any]] = {game.name: game for game in (PIOU_PIOU, CLUK_CLUK)}
