"""A tournament's schedule: a ladder's round robin, on the arena's paired deals."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

from domain.ladders.round_robin import RoundRobin
from roost.arena.schedule import Match

_GAMES_A_BOT = 200


@dataclass(frozen=True)
class Tournament(Match):
    """A match that has any number of bots, of whom `players` sit at each table."""

    players: int

    @property
    def seats(self) -> int:
        return self.players

    @cached_property
    def round_robin(self) -> RoundRobin[int]:
        return RoundRobin(range(len(self.bots)), self.players, paired=True)

    def seating(self, number: int) -> list[int]:
        return self.round_robin.seating(number)


def default_games(bots: int, players: int) -> int:
    """The fewest whole cycles in which each bot plays `_GAMES_A_BOT` games."""
    cycle = RoundRobin(range(bots), players, paired=True).cycle_games
    return cycle * ceil(_GAMES_A_BOT * bots / players / cycle)
