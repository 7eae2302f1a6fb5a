"""Win rates with the luck of the cards taken out, which need fewer games for the same interval.

Luck has a mean of zero however anyone plays, so any multiple of it can be taken from a result
without bias (it is a control variate). That holds only if the multiple is fitted on other deals.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import fsum, sqrt
from typing import NamedTuple, TypedDict

from domain.ladders.intervals import Z95
from roost.arena.game import Outcome, SeatOutcome
from roost.arena.schedule import Match

# Pulls the weight of luck towards 1, about as strongly as three deals would.
_PRIOR_LUCK_SQUARES = 1.0
# Added to the squared deviations, for a kind of deal that is too rare to have come up yet.
_PRIOR_SQUARES = 0.5


class Adjusted(TypedDict, total=False):
    """Both are absent if luck was not measured, and null for a bot that has played no game."""

    adjusted_win_rate: float | None
    adjusted_interval: tuple[float, float] | None


class Deal(NamedTuple):
    """One bot's totals over the games of one deal. `table` says which bots played it."""

    games: int
    wins: float
    luck: float
    table: Hashable = None


class LuckFit(NamedTuple):
    """The sums from which a regression finds how much of the luck shows in the results.

    Between equal bots nearly all of it does. A bot that loses with any cards shows none.
    """

    deals: float = 0
    results: float = 0.0
    luck: float = 0.0
    products: float = 0.0
    luck_squares: float = 0.0

    def add(self, result: float, luck: float, times: int = 1) -> "LuckFit":
        """Return the fit with one more deal, or with `times=-1` without that deal."""
        terms = 1, result, luck, result * luck, luck * luck
        return LuckFit(*[total + times * term for total, term in zip(self, terms, strict=True)])

    def weight(self) -> float:
        mean_luck = self.luck / max(1, self.deals)
        covariation = self.products - self.results * mean_luck
        variation = self.luck_squares - self.luck * mean_luck
        return (covariation + _PRIOR_LUCK_SQUARES) / (variation + _PRIOR_LUCK_SQUARES)


def adjusted_rates(match: Match, outcomes: Iterable[Outcome]) -> list[Adjusted]:
    """Return each entrant's adjusted win rate."""
    seats: list[dict[int, list[SeatOutcome]]] = [defaultdict(list) for _ in match.bots]
    tables = {}
    for outcome in outcomes:
        deal = match.deal(outcome.number)
        tables[deal] = frozenset(seat.entrant for seat in outcome.seats)
        for seat in outcome.seats:
            seats[seat.entrant][deal].append(seat)
    return [
        adjusted_rate([_totals(own[deal], tables[deal]) for deal in sorted(own)]) for own in seats
    ]


def adjusted_rate(deals: Sequence[Deal]) -> Adjusted:
    """Estimate one bot's win rate and its 95% interval. The deal is the independent unit."""
    if not deals:
        return {"adjusted_win_rate": None, "adjusted_interval": None}
    games = sum(deal.games for deal in deals)
    # Less an even share, so that the fit is the same for both bots even if a deal is incomplete.
    results = [deal.wins - deal.games / 2 for deal in deals]
    fit = LuckFit()
    for result, deal in zip(results, deals, strict=True):
        fit = fit.add(result, deal.luck)
    adjusted = [
        deal._replace(wins=deal.wins - fit.add(result, deal.luck, -1).weight() * deal.luck)
        for result, deal in zip(results, deals, strict=True)
    ]
    # Only this can add bias: in a short, lopsided match the sum may fall outside what is possible.
    wins = min(max(fsum(deal.wins for deal in adjusted), 0), games)
    return {"adjusted_win_rate": wins / games, "adjusted_interval": _interval(wins, adjusted)}


def _totals(seats: Sequence[SeatOutcome], table: Hashable) -> Deal:
    wins, luck = fsum(seat.win for seat in seats), fsum(seat.luck for seat in seats)
    return Deal(len(seats), wins, luck, table)


def _interval(wins: float, deals: Sequence[Deal]) -> tuple[float, float]:
    """Return Wilson's interval, with the variance that the deals show in place of a coin's.

    A plain normal interval would shrink to nothing for a bot that has won every game.
    """
    groups = _alike(deals)
    games, freedom = sum(deal.games for deal in deals), len(deals) - len(groups)
    if not freedom:
        return 0.0, 1.0
    variance = fsum(map(_squared_deviations, groups)) + _PRIOR_SQUARES
    student = Z95 + (Z95**3 + Z95) / (4 * freedom)  # the first two terms of Student's t
    middle, spread = wins + Z95**2 / 2, sqrt(student**2 * variance + Z95**4 / 4)
    low, high = ((middle + side * spread) / (games + Z95**2) for side in (-1, 1))
    return max(0.0, low), min(1.0, high)


def _alike(deals: Sequence[Deal]) -> list[Sequence[Deal]]:
    """Group the deals by table, if each has several: the schedule, not chance, picks the rivals."""
    tables = defaultdict(list)
    for deal in deals:
        tables[deal.table].append(deal)
    return [*tables.values()] if min(map(len, tables.values())) > 1 else [deals]


def _squared_deviations(deals: Sequence[Deal]) -> float:
    """Estimate the variance of these deals' total wins."""
    rate = fsum(deal.wins for deal in deals) / sum(deal.games for deal in deals)
    squares = fsum((deal.wins - rate * deal.games) ** 2 for deal in deals)
    return squares * len(deals) / (len(deals) - 1)
