"""Elo ratings from a Bradley-Terry fit of who finished above whom. See docs/spec/ranking-method.md.

Every pair of seats in a game is one comparison, and a tie is half a win. The comparisons within a
game are not independent, and neither are games on one deal. So the errors come from the sandwich
estimator, which takes the deal as its unit and measures how much the deals really vary.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from math import log, sinh, sqrt

import numpy as np
from numpy.typing import NDArray

from roost.evidence.standings.tally import Tally

Floats = NDArray[np.float64]
ByPair = Mapping[tuple[str, str], float]

ELO_PER_LOGIT = 400 / log(10)
PRIOR_DRAWS = 1.0
"""Each competitor is given this many drawn games, spread over the others. So 100-0 stays finite."""

_FEW_DEALS = 3
"""From n deals, a variance is widened by 1 + 3/n. That is close to using Student's t."""
_TOLERANCE = 1e-6
_LONGEST_STEP = 2.0
_MOST_STEPS = 100
_WIDEST_STRENGTH = 64.0


class Fit:
    """The ratings of two or more competitors, in the order of `names`.

    The games of `leavers` are left out of the differences between the others' ratings. A game in
    `missed` is a loss for the first of its two names, and changes nobody else's strength.
    `elo` has an average of 0, and `errors` has the standard error of each rating.
    """

    def __init__(
        self,
        tally: Tally,
        names: Sequence[str],
        leavers: Collection[str] = (),
        missed: ByPair | None = None,
    ) -> None:
        strengths, covariance = _fit(tally, names)
        stayed = [number for number, name in enumerate(names) if name not in leavers]
        if 2 <= len(stayed) < len(names):
            own, among_them = _fit(tally, [names[number] for number in stayed])
            strengths[stayed] = own + strengths[stayed].mean()
            covariance[stayed, :] = covariance[:, stayed] = 0
            covariance[np.ix_(stayed, stayed)] = among_them
        if missed:
            strengths = _with_losses(strengths, _wins(tally, names), _matrix(missed, names))
        self._strengths, self._covariance = strengths - strengths.mean(), covariance
        self.elo: list[float] = (self._strengths * ELO_PER_LOGIT).tolist()
        self.errors: list[float] = (np.sqrt(covariance.diagonal()) * ELO_PER_LOGIT).tolist()

    def z_of_lead(self, one: int, other: int) -> float:
        """Return the z statistic for the test that two competitors are equally strong.

        It is the score test of the win rate that the lead implies, over as many games as would
        give the lead's standard error. The lead divided by that error would not do: near a clean
        sweep the error grows faster than the lead, so 10-0 would prove less than 10-1.
        """
        both, lead = self._covariance, self._strengths[one] - self._strengths[other]
        return 2 * sinh(lead / 2) / sqrt(both[one, one] + both[other, other] - 2 * both[one, other])


def _fit(tally: Tally, names: Sequence[str]) -> tuple[Floats, Floats]:
    """Return the likeliest strengths, by Newton's method, and their covariance."""
    wins, strengths = _wins(tally, names), np.zeros(len(names))
    for _ in range(_MOST_STEPS):
        chances = _chances(strengths, strengths)
        # Only differences are known. Adding 1 everywhere holds the average at 0.
        information = _laplacian((wins + wins.T) * chances * chances.T) + 1
        step = np.linalg.solve(information, (wins - (wins + wins.T) * chances).sum(1))
        longest = np.abs(step).max()
        strengths += step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
        if longest < _TOLERANCE:
            break
    influence = np.linalg.solve(information, np.eye(len(names)) - 1 / len(names))
    spread = _score_covariance(tally, names, _chances(strengths, strengths))
    return strengths, influence @ spread @ influence.T


def _score_covariance(tally: Tally, names: Sequence[str], chances: Floats) -> Floats:
    """Measure how the competitors' scores vary around what the fit expects, deal by deal."""
    size = len(names)
    # Those who are not in `names` share one more place, whose figures are dropped.
    place_of = {name: place for place, name in enumerate(names)}
    places = np.array([place_of.get(name, size) for name in tally.numbers], int)
    padded, width = np.pad(chances, (0, 1)).ravel(), size + 1
    products, played = np.zeros(width**2), np.zeros(width)
    for seats, results in tally.deals().items():
        layout = np.dtype([("who", "<u2", seats), ("halves", "u1", (seats, seats))])
        deals = np.frombuffer(b"".join(results), layout)
        times, who = np.fromiter(results.values(), float), places[deals["who"].T]
        surprises, games = np.zeros(who.shape), np.zeros(who.shape)
        for one, other in combinations(range(seats), 2):
            mine, theirs = deals["halves"][:, one, other], deals["halves"][:, other, one]
            weight = ((who[one] < size) & (who[other] < size)) / 2
            met = weight * (mine + theirs)
            surprise = weight * mine - met * padded[who[one] * width + who[other]]
            surprises[one] += surprise
            surprises[other] -= surprise
            games[one] += met
            games[other] += met
        for one in range(seats):
            played += np.bincount(who[one], times * (games[one] > 0), width)
            pairs, values = who[one] * width + who, times * surprises[one] * surprises
            products += np.bincount(pairs.ravel(), values.ravel(), width**2)
    # The prior counts as wins and losses, so a run of equal results never looks certain.
    spread = _laplacian(_prior_wins(size) * (chances**2 + chances.T**2))
    spread += products.reshape(width, width)[:size, :size]
    # A rating is fitted to its own deals, so a few deals seem to vary less than they really do.
    widen = np.sqrt(1 + _FEW_DEALS / np.maximum(played[:size], 1))
    spread *= np.outer(widen, widen)
    return spread


def _with_losses(strengths: Floats, wins: Floats, missed: Floats) -> Floats:
    """Fit again each competitor who has missed a game, against the others' present strengths."""
    games, scores = wins + wins.T + missed, wins.sum(1)
    own, step = np.zeros(len(strengths)), _WIDEST_STRENGTH / 2
    while step > _TOLERANCE**2:  # by bisection
        own += np.where((games * _chances(own, strengths)).sum(1) < scores, step, -step)
        step /= 2
    return np.where(missed.any(1), own, strengths)


def _wins(tally: Tally, names: Sequence[str]) -> Floats:
    """Count how often each row finished above each column, the prior included."""
    return _matrix(tally.points, names) + _prior_wins(len(names)) * (1 - np.eye(len(names)))


def _prior_wins(size: int) -> float:
    return PRIOR_DRAWS / (size - 1) / 2


def _matrix(by_pair: ByPair, names: Sequence[str]) -> Floats:
    return np.array([[by_pair.get((one, other), 0) for other in names] for one in names], float)


def _chances(rows: Floats, columns: Floats) -> Floats:
    """Return the chance that each row finishes above each column, from their strengths."""
    chances: Floats = 1 / (1 + np.exp(columns - rows[:, None]))
    return chances


def _laplacian(weights: Floats) -> Floats:
    laplacian: Floats = np.diag(weights.sum(1)) - weights
    return laplacian
