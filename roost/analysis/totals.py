"""Each player's luck and mistakes over many games, and the worst moments of them all."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, TypedDict

from domain.analysis.shapes import AnalysedDecision
from roost.analysis.games import AnalysedGame


class Player(TypedDict):
    """A player's games. `luck` and `cost` are means for a game, and `mistakes` is a count."""

    name: str
    kind: str
    games: int
    wins: float
    luck: float
    total_luck: float
    cost: float
    total_cost: float
    decisions: int
    mistakes: int


@dataclass
class _Sums:
    games: int = 0
    wins: float = 0
    luck: float = 0
    cost: float = 0
    decisions: int = 0
    mistakes: int = 0


class Totals:
    """Adds up games. It keeps no game, so its size depends only on the number of players."""

    def __init__(self, most_moments: int) -> None:
        self.games = 0
        self.worst_moments: list[dict[str, Any]] = []
        self._most_moments = most_moments
        self._sums: dict[tuple[str, str], _Sums] = defaultdict(_Sums)

    def add(self, game: AnalysedGame) -> None:
        """Count a game that started. A house bot in two seats has played two games."""
        self.games += 1
        shares = game.analysis["chances"][-1]["seats"]
        for seat, own in enumerate(game.analysis["seats"]):
            sums = self._sums[game.names[seat], game.table.seats[seat].kind]
            sums.games += 1
            sums.wins += shares[seat]
            sums.luck += own["luck"]
            sums.cost += own["cost"]
            sums.decisions += own["decisions"]
            sums.mistakes += own["mistakes"]
        moments = [_moment(game, it) for it in game.analysis["decisions"] if it["mistake"]]
        moments = self.worst_moments + moments
        self.worst_moments = nlargest(self._most_moments, moments, key=lambda it: it["cost"])

    def players(self) -> list[Player]:
        """Return the players, with the one whose choices cost least in a game first."""
        players = [_player(name, kind, sums) for (name, kind), sums in self._sums.items()]
        return sorted(players, key=lambda player: (player["cost"], player["name"]))


def _player(name: str, kind: str, sums: _Sums) -> Player:
    return {
        "name": name,
        "kind": kind,
        "games": sums.games,
        "wins": round(sums.wins, 2),
        "luck": round(sums.luck / sums.games, 4),
        "total_luck": round(sums.luck, 4),
        "cost": round(sums.cost / sums.games, 4),
        "total_cost": round(sums.cost, 4),
        "decisions": sums.decisions,
        "mistakes": sums.mistakes,
    }


def _moment(game: AnalysedGame, decision: AnalysedDecision) -> dict[str, Any]:
    return {**game.record_of(decision), "command": game.command_for(decision["seq"])}
