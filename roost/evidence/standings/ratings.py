"""The openskill ratings and their history, from a ladder's results in the order they were rated."""

from collections import defaultdict
from typing import Any

from openskill.models import PlackettLuce

from domain.ladders.results import GameResult

# The library's drift (tau, 0.083) suits people, whose skill changes. A program's does not, and
# with less drift its uncertainty keeps shrinking as the evidence grows.
_MODEL: Any = PlackettLuce(tau=0.01)
_MOST_POINTS = 200


class Ratings:
    def __init__(self) -> None:
        self.counted = 0
        self.skill: defaultdict[str, Any] = defaultdict(_MODEL.rating)
        self._rated: dict[str, None] = {}
        self.history: list[tuple[int, dict[str, float]]] = []
        self._stride = 1

    def now(self) -> dict[str, float]:
        return {name: round(self.skill[name].mu, 3) for name in self._rated}

    def add(self, result: GameResult) -> None:
        names, ranks = [seat.name for seat in result.seats], [seat.rank for seat in result.seats]
        rated = _MODEL.rate([[self.skill[name]] for name in names], ranks=ranks)
        for name, (skill,) in zip(names, rated, strict=True):
            self.skill[name], self._rated[name] = skill, None
        self.counted += 1
        if self.counted % self._stride == 0:
            self.history.append((self.counted, self.now()))
            if len(self.history) >= _MOST_POINTS:
                self.history, self._stride = self.history[1::2], self._stride * 2
