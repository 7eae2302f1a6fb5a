"""A simulator for bot authors, over the rules that the server plays. docs/sim.md describes it."""

from roost.bots.name_clashes import describe_name_clash

if _clash := describe_name_clash("domain"):
    raise ImportError(f"roost.sim cannot load: {_clash}")

from roost.bots.position import Bot, Move, Position
from roost.sim._house import HOUSE_BOTS, expert, gentle, heuristic, random, search
from roost.sim._replays import Decision, Replay, open_replay
from roost.sim._states import State, new_game, sample, samples

__all__ = [
    "HOUSE_BOTS",
    "Bot",
    "Decision",
    "Move",
    "Position",
    "Replay",
    "State",
    "expert",
    "gentle",
    "heuristic",
    "new_game",
    "open_replay",
    "random",
    "sample",
    "samples",
    "search",
]
