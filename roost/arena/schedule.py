"""The schedule of a match or a tournament: a ladder's round robin, on deals from one seed."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from random import Random

from domain.bots import HOUSE_BOT_NAMES
from domain.ladders.round_robin import RoundRobin
from domain.log.events import Place


@dataclass(frozen=True)
class Match:
    """A series of games between some bots. An *entrant* is an index into `bots`, their names.

    A tournament has `players` of them at each table. In the arena, all sit at one.
    """

    game: str
    bots: tuple[str, ...]
    games: int
    seed: int
    players: int | None = None

    @property
    def is_tournament(self) -> bool:
        return self.players is not None

    @property
    def seats(self) -> int:
        return self.players or len(self.bots)

    @cached_property
    def round_robin(self) -> RoundRobin[int]:
        return RoundRobin(range(len(self.bots)), self.seats, paired=True)

    def whole_cycles(self, games_a_bot: int) -> int:
        """Return the games in the fewest whole cycles that give each bot so many."""
        cycle = self.round_robin.cycle_games
        return cycle * ceil(games_a_bot * len(self.bots) / self.seats / cycle)

    def deal(self, number: int) -> int:
        """The deal that game `number` uses. Consecutive games play one deal, once for each seat."""
        return self.round_robin.deal(number)

    def deal_seed(self, number: int) -> bytes:
        return self._derive("deal", self.deal(number))

    def seating(self, number: int) -> list[int]:
        """The entrant in each seat. In the arena, the seed gives each deal its own order."""
        order = None if self.is_tournament else partial(self._derive, "order", self.deal(number))
        return self.round_robin.seating(number, order)

    def random(self, number: int, purpose: int | str) -> Random:
        return Random(self._derive("random", number, purpose))

    def game_id(self, number: int) -> str:
        return f"{self.game}-{number + 1:0{len(str(self.games))}}"

    def place(self, entrant: int, *, is_house: bool) -> Place:
        """An entrant's seat. A user's bot sits as a player, so it needs a short, unique name."""
        bot = self.bots[entrant]
        if is_house and bot in HOUSE_BOT_NAMES:
            return {"kind": "bot", "name": bot}
        if len(bot) > 32 or self.bots.count(bot) > 1:
            suffix = f" #{entrant + 1}"
            bot = bot[len(suffix) - 32 :] + suffix
        return {"kind": "reserved", "name": bot}

    def _derive(self, *labels: int | str) -> bytes:
        return hashlib.sha256("/".join(map(str, (self.seed, *labels))).encode()).digest()
