"""Bots that users write: what a bot is given, how it is loaded, and how it is called safely.

Nothing here imports `domain`, `service` or `workers`: an author may have modules of those names.
"""

from roost.bots.calling import Answer, Fault, ask, default_move, penalty, tell
from roost.bots.loading import BotNotLoaded, load_bot
from roost.bots.position import Bot, Move, Position

__all__ = [
    "Answer",
    "Bot",
    "BotNotLoaded",
    "Fault",
    "Move",
    "Position",
    "ask",
    "default_move",
    "load_bot",
    "penalty",
    "tell",
]
