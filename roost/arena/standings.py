"""A match's results: win rates with intervals, and which differences are more than luck."""

from collections.abc import Sequence
from itertools import combinations
from math import erfc, fsum, sqrt
from typing import NotRequired, TypedDict

from domain.ladders.intervals import wilson
from roost.arena.adjusted import Adjusted
from roost.arena.game import Outcome
from roost.arena.schedule import Match
from roost.arena.sprt import SprtResult


class LostGame(TypedDict):
    game: str
    seat: int


class Standing(Adjusted):
    name: str
    win_rate: float
    interval: tuple[float, float]
    wins: float
    faults: int
    timeouts: int
    forfeits: int
    lost: list[LostGame]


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
    sprt: NotRequired[SprtResult]


def standings(match: Match, outcomes: Sequence[Outcome]) -> Standings:
    games, bots = len(outcomes), []
    for entrant, name in enumerate(match.bots):
        own = [outcome.of(entrant) for outcome in outcomes]
        wins = round(fsum(seat.win for seat in own), 9)
        bots.append(
            Standing(
                name=name,
                win_rate=wins / games,
                interval=wilson(wins, games),
                wins=wins,
                faults=sum(seat.faults for seat in own),
                timeouts=sum(seat.timeouts for seat in own),
                forfeits=sum(seat.forfeited for seat in own),
                lost=[
                    LostGame(game=match.game_id(outcome.number), seat=outcome.seat_of(entrant))
                    for outcome, seat in zip(outcomes, own, strict=True)
                    if not seat.win
                ],
            )
        )
    pairs, comparisons = list(combinations(range(len(bots)), 2)), []
    for one, other in pairs:
        leads = [0.0] * (match.deal(games - 1) + 1)
        for number, outcome in enumerate(outcomes):
            leads[match.deal(number)] += outcome.of(one).win - outcome.of(other).win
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
