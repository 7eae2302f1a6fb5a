"""A simulator for bot authors, over the rules that the server plays.

docs/reference/sim.md describes it.
"""

from roost.bots.name_clashes import describe_name_clash

if _clash := describe_name_clash("domain"):
    raise ImportError(f"roost.sim cannot load: {_clash}")

from roost.bots.position import Bot, Move, Position
from roost.sim._house import HOUSE_BOTS, expert, gentle, heuristic, random, search
from roost.sim._replays import Decision, Replay, open_replay, open_replays
from roost.sim._situations import make_position
from roost.sim._states import State, new_game, sample, samples
from roost.sim._values import MoveValue, move_values

__all__ = [
    "HOUSE_BOTS",
    "Bot",
    "Decision",
    "Move",
    "MoveValue",
    "Position",
    "Replay",
    "State",
    "expert",
    "gentle",
    "heuristic",
    "make_position",
    "move_values",
    "new_game",
    "open_replay",
    "open_replays",
    "random",
    "sample",
    "samples",
    "search",
]
