"""Ratings, wins and head-to-head scores, from a ladder's results in the order they were rated."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from openskill.models import PlackettLuce

# The library's drift (tau, 0.083) suits people, whose skill changes. A program's does not, and
# with less drift its uncertainty keeps shrinking as the evidence grows.
_MODEL: Any = PlackettLuce(tau=0.01)
_MOST_POINTS = 200


class Result(NamedTuple):
    game: str
    seats: list[str]
    ranks: list[int]


class Ratings:
    def __init__(self) -> None:
        self.counted = 0
        self.skill: defaultdict[str, Any] = defaultdict(_MODEL.rating)
        self.games: Counter[str] = Counter()
        self.wins: defaultdict[str, float] = defaultdict(float)
        self.meetings: Counter[tuple[str, str]] = Counter()
        self.score: defaultdict[tuple[str, str], float] = defaultdict(float)
        self.history: list[tuple[int, dict[str, float]]] = []
        self._last_game = ""
        self._stride = 1

    def brought_up_to(self, results: Sequence[Result]) -> "Ratings":
        """These ratings, continued; or new ones, if a game that they count has been voided."""
        done = self.counted
        is_prefix = done <= len(results) and (not done or results[done - 1].game == self._last_game)
        ratings = self if is_prefix else Ratings()
        for result in results[ratings.counted :]:
            ratings._count(result)
        return ratings

    def now(self) -> dict[str, float]:
        return {name: round(self.skill[name].mu, 3) for name in self.games}

    def _count(self, result: Result) -> None:
        self._last_game, names, ranks = result
        rated = _MODEL.rate([[self.skill[name]] for name in names], ranks=list(ranks))
        for name, (skill,), rank in zip(names, rated, ranks, strict=True):
            self.skill[name] = skill
            self.games[name] += 1
            self.wins[name] += (rank == 1) / ranks.count(1)
        for (name, rank), (other, theirs) in permutations(zip(names, ranks, strict=True), 2):
            self.meetings[name, other] += 1
            self.score[name, other] += 1.0 if rank < theirs else 0.5 if rank == theirs else 0.0
        self.counted += 1
        if self.counted % self._stride == 0:
            self.history.append((self.counted, self.now()))
            if len(self.history) >= _MOST_POINTS:
                self.history, self._stride = self.history[1::2], self._stride * 2
