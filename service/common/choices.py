"""The names of the registered games and house bots, as types that requests are checked against."""

from typing import TYPE_CHECKING, Literal

from domain.bots import HOUSE_BOT_NAMES
from domain.games.registry import GAMES

if TYPE_CHECKING:
    GameName = str
    BotName = str
else:
    GameName = Literal[*GAMES]
    BotName = Literal[*HOUSE_BOT_NAMES]
