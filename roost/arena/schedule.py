"""A match's schedule. The deal and the seating of every game are derived from the seed."""

import hashlib
from dataclasses import dataclass
from random import Random

from domain.bots import HOUSE_BOT_NAMES
from domain.log.events import Place


@dataclass(frozen=True)
class Match:
    """A series of games between the same bots.

    `bots` holds their names as typed, one for each seat. An *entrant* is an index into `bots`.
    """

    game: str
    bots: tuple[str, ...]
    games: int
    seed: int

    @property
    def seats(self) -> int:
        return len(self.bots)

    def deal(self, number: int) -> int:
        """The deal that game `number` uses. Consecutive games play one deal, once for each seat."""
        return number // self.seats

    def deal_seed(self, number: int) -> bytes:
        return self._derive("deal", self.deal(number))

    def seating(self, number: int) -> list[int]:
        """The entrant in each seat. Who follows whom matters, so each deal has a new order."""
        order = list(range(len(self.bots)))
        order.sort(key=lambda entrant: self._derive("order", self.deal(number), entrant))
        shift = number % len(order)
        return order[shift:] + order[:shift]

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
