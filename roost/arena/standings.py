"""A match's results: win rates with intervals, and which differences are more than luck."""

from collections.abc import Sequence
from itertools import combinations
from math import erfc, fsum, sqrt
from typing import TypedDict

from domain.ladders.intervals import wilson
from roost.arena.game import Outcome
from roost.arena.schedule import Match


class Standing(TypedDict):
    name: str
    win_rate: float
    interval: tuple[float, float]
    wins: float
    faults: int


class Comparison(TypedDict):
    """Two bots compared. `bots` holds their indexes; `difference` is the first one's lead."""

    bots: tuple[int, int]
    difference: float
    p_value: float
    significant: bool


class Standings(TypedDict):
    game: str
    games: int
    seed: int
    bots: list[Standing]
    comparisons: list[Comparison]


def standings(match: Match, outcomes: Sequence[Outcome]) -> Standings:
    games, bots = len(outcomes), []
    for entrant, name in enumerate(match.bots):
        wins = round(fsum(outcome.wins[entrant] for outcome in outcomes), 9)
        faults = sum(outcome.faults[entrant] for outcome in outcomes)
        bots.append(
            Standing(
                name=name,
                win_rate=wins / games,
                interval=wilson(wins, games),
                wins=wins,
                faults=faults,
            )
        )
    pairs, comparisons = list(combinations(range(len(bots)), 2)), []
    for one, other in pairs:
        leads = [0.0] * (match.deal(games - 1) + 1)
        for number, outcome in enumerate(outcomes):
            leads[match.deal(number)] += outcome.wins[one] - outcome.wins[other]
        # Bonferroni: with many pairs, one of them would otherwise look significant by luck.
        p_value = min(1.0, _p_value(leads) * len(pairs))
        comparisons.append(
            Comparison(
                bots=(one, other),
                difference=bots[one]["win_rate"] - bots[other]["win_rate"],
                p_value=p_value,
                significant=p_value < 0.05,
            )
        )
    return Standings(
        game=match.game, games=games, seed=match.seed, bots=bots, comparisons=comparisons
    )


def _p_value(leads: Sequence[float]) -> float:
    """How often equal bots would differ this much, if each deal's lead could have gone either way.

    Games on one deal are not independent, so the deal is the unit. This is the normal
    approximation to the sign-flip test, with a continuity correction.
    """
    sizes = [abs(lead) for lead in leads if abs(lead) > 1e-9]
    if not sizes:
        return 1.0
    excess = max(0.0, abs(fsum(leads)) - fsum(sizes) / len(sizes))
    return erfc(excess / sqrt(2 * fsum(size**2 for size in sizes)))
