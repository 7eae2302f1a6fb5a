"""How many games a player has won and lost, for their profile."""

from dataclasses import dataclass

from domain.table.views import Summary
from service.storage.game_search import Participation


@dataclass
class WinCounts:
    """A count of games that had a winner. `shared` are those won together with another seat."""

    played: int = 0
    won: int = 0
    shared: int = 0
    lost: int = 0

    @classmethod
    def of(cls, game: Summary, part: Participation) -> "WinCounts":
        winners = len(game["result"]["winners"]) if game["result"] else 0
        return cls(int(winners > 0), int(part.won), int(part.won and winners > 1), int(part.lost))

    def add(self, other: "WinCounts") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


WinCountsByLadder = dict[tuple[str, str | None], WinCounts]
"""One player's records, by kind of game and ladder."""
