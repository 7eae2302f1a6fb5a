"""A match, and how each of its games follows from the seed alone."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from random import Random

from domain.bots import HOUSE_BOTS
from domain.log.events import Place


@dataclass(frozen=True)
class Match:
    """`bots` are as typed, one for each seat. An *entrant* is an index into them."""

    game: str
    bots: tuple[str, ...]
    games: int
    seed: int
    replays: Path | None = None

    def deal(self, number: int) -> int:
        """Each deal is played once for each seat, by games with consecutive numbers."""
        return number // len(self.bots)

    def deal_seed(self, number: int) -> bytes:
        return self._derive("deal", self.deal(number))

    def seating(self, number: int) -> list[int]:
        """By seat, the entrant. Who follows whom matters, so each deal draws a new order."""
        order = list(range(len(self.bots)))
        order.sort(key=lambda entrant: self._derive("order", self.deal(number), entrant))
        turned = number % len(order)
        return order[turned:] + order[:turned]

    def random(self, number: int, user: int | str) -> Random:
        return Random(self._derive("random", number, user))

    def game_id(self, number: int) -> str:
        return f"{self.game}-{number + 1:0{len(str(self.games))}}"

    def place(self, entrant: int) -> Place:
        """An author's bot sits as a player, whose name must be short and the only one like it."""
        bot = self.bots[entrant]
        if bot in HOUSE_BOTS:
            return {"kind": "bot", "name": bot}
        if len(bot) > 32 or self.bots.count(bot) > 1:
            bot = f"{bot[-29:]} #{entrant + 1}"
        return {"kind": "reserved", "name": bot}

    def _derive(self, *labels: int | str) -> bytes:
        return hashlib.sha256("/".join(map(str, (self.seed, *labels))).encode()).digest()
