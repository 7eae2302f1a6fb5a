"""The openskill ratings and their history, from a ladder's results in the order they were rated."""

from typing import Any, NamedTuple

from openskill.models import PlackettLuce

from domain.ladders.results import GameResult

# The library's drift (tau, 0.083) suits people, whose skill changes. A program's does not, and
# with less drift its uncertainty keeps shrinking as the evidence grows.
_MODEL: Any = PlackettLuce(tau=0.01)
_MOST_POINTS = 200


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma


class Ratings:
    def __init__(self) -> None:
        self.counted = 0
        self.skills: dict[str, Skill] = {}
        self.history: list[tuple[int, dict[str, float]]] = []
        self._stride = 1

    def now(self) -> dict[str, float]:
        return {name: round(skill.mu, 3) for name, skill in self.skills.items()}

    def add(self, result: GameResult) -> None:
        if seats := [seat for seat in result.seats if seat.rank and not seat.missed]:
            teams = [[_MODEL.rating(*self.skills.get(seat.name, Skill()))] for seat in seats]
            rated = _MODEL.rate(teams, ranks=[seat.rank for seat in seats])
            for seat, (skill,) in zip(seats, rated, strict=True):
                self.skills[seat.name] = Skill(skill.mu, skill.sigma)
        self.counted += 1
        if self.counted % self._stride == 0:
            self.history.append((self.counted, self.now()))
            if len(self.history) >= _MOST_POINTS:
                self.history, self._stride = self.history[1::2], self._stride * 2
