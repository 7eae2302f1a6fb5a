"""Elo ratings from a Bradley-Terry fit of who finished above whom.

Every pair of seats in a game is one comparison, and a tie is half a win. The comparisons within a
game are not independent, and neither are games on one deal. So the errors come from the sandwich
estimator, which takes the deal as its unit and measures how much the deals really vary.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from math import exp, log, sqrt

from domain.ladders.matrices import Cholesky, Matrix, dot

Game = tuple[tuple[int, int], ...]
"""A game's (competitor, rank) pairs. Competitors are numbered from 0."""
Deal = tuple[Game, ...]
"""The games that were played on one deal."""

ELO_PER_LOGIT = 400 / log(10)
PRIOR_DRAWS = 1.0
"""Each competitor is given this many drawn games, spread over the others. So 100-0 stays finite."""

_FEW_DEALS = 3
"""From n deals, a variance is widened by 1 + 3/n. That is close to using Student's t."""
_TOLERANCE = 1e-6
_LONGEST_STEP = 2.0
_MOST_STEPS = 100


class Fit:
    """The ratings of `size` competitors (two or more), from how often each deal's result occurred.

    `elo` has an average of 0. `errors` has the standard error of each rating.
    """

    def __init__(self, size: int, deals: Mapping[Deal, int]) -> None:
        # Sorted, so that even the rounding errors do not depend on the order of the results.
        counted = sorted(deals.items())
        strengths, information = _maximize(_wins(size, counted))
        spread = _score_covariance(strengths, counted)
        # Row i says how much a surprise in each competitor's score moves rating i.
        self._influence = [
            information.solve([(one == other) - 1 / size for other in range(size)])
            for one in range(size)
        ]
        self._weighted = [[dot(row, column) for column in spread] for row in self._influence]
        self.elo = [strength * ELO_PER_LOGIT for strength in strengths]
        self.errors = [sqrt(self._covariance(one, one)) for one in range(size)]

    def z_of_lead(self, one: int, other: int) -> float:
        """Return the z statistic for the test that two competitors are equally strong.

        It is the score test of the win rate that the lead implies, over as many games as would
        give the lead's standard error. The lead divided by that error would not do: near a clean
        sweep the error grows faster than the lead, so 10-0 would prove less than 10-1.
        """
        both = self._covariance(one, one) + self._covariance(other, other)
        error = sqrt(both - 2 * self._covariance(one, other)) / ELO_PER_LOGIT
        lead = (self.elo[one] - self.elo[other]) / ELO_PER_LOGIT
        rate = 1 / (1 + exp(-lead))
        variance_of_a_game = rate / (1 + exp(lead))
        games = 1 / (error**2 * variance_of_a_game)
        return (2 * rate - 1) * sqrt(games)

    def _covariance(self, one: int, other: int) -> float:
        return dot(self._weighted[one], self._influence[other]) * ELO_PER_LOGIT**2


def _comparisons(deal: Deal) -> Iterator[tuple[int, int, float]]:
    """Yield each pair of competitors in each game, with the first one's score."""
    for game in deal:
        for (one, rank), (other, theirs) in combinations(game, 2):
            yield one, other, 1.0 if rank < theirs else 0.5 if rank == theirs else 0.0


def _prior_wins(size: int) -> float:
    return PRIOR_DRAWS / (size - 1) / 2


def _wins(size: int, deals: list[tuple[Deal, int]]) -> Matrix:
    """Count how often each row finished above each column, the prior included."""
    wins = [[_prior_wins(size) * (one != other) for other in range(size)] for one in range(size)]
    for deal, times in deals:
        for one, other, score in _comparisons(deal):
            wins[one][other] += score * times
            wins[other][one] += (1 - score) * times
    return wins


def _chances(strengths: list[float]) -> Matrix:
    """Return the chance that each row finishes above each column."""
    odds = [exp(strength) for strength in strengths]
    return [[mine / (mine + theirs) for theirs in odds] for mine in odds]


def _maximize(wins: Matrix) -> tuple[list[float], Cholesky]:
    """Find the most likely strengths by Newton's method. Also return the information matrix."""
    size = len(wins)
    games = [[wins[one][other] + wins[other][one] for other in range(size)] for one in range(size)]
    strengths = [0.0] * size
    for _ in range(_MOST_STEPS):
        chances = _chances(strengths)
        rows = []
        for one in range(size):
            weights = [n * p * (1 - p) for n, p in zip(games[one], chances[one], strict=True)]
            # Only differences are known. Adding 1 everywhere holds the average at 0.
            rows.append([1 - weight for weight in weights])
            rows[one][one] += sum(weights)
        information = Cholesky(rows)
        step = information.solve([sum(wins[n]) - dot(games[n], chances[n]) for n in range(size)])
        longest = max(map(abs, step))
        scale = _LONGEST_STEP / max(longest, _LONGEST_STEP)
        strengths = [old + scale * change for old, change in zip(strengths, step, strict=True)]
        if longest < _TOLERANCE:
            break
    return strengths, information


def _score_covariance(strengths: list[float], deals: list[tuple[Deal, int]]) -> Matrix:
    """Measure how the competitors' scores vary around what the fit expects, deal by deal."""
    size, chances = len(strengths), _chances(strengths)
    # The prior counts as wins and losses, so a run of equal results never looks certain.
    spread = [[-_prior_wins(size) * (p**2 + (1 - p) ** 2) for p in row] for row in chances]
    for one, row in enumerate(spread):
        row[one] -= sum(row)
    played: Counter[int] = Counter()
    for deal, times in deals:
        surprises: dict[int, float] = {}
        for one, other, score in _comparisons(deal):
            surprise = score - chances[one][other]
            surprises[one] = surprises.get(one, 0.0) + surprise
            surprises[other] = surprises.get(other, 0.0) - surprise
        for one, mine in surprises.items():
            played[one] += times
            row = spread[one]
            for other, theirs in surprises.items():
                row[other] += times * mine * theirs
    # A rating is fitted to its own deals, so a few deals seem to vary less than they really do.
    widen = [sqrt(1 + _FEW_DEALS / played[one]) for one in range(size)]
    return [
        [value * mine * theirs for value, theirs in zip(row, widen, strict=True)]
        for row, mine in zip(spread, widen, strict=True)
    ]
