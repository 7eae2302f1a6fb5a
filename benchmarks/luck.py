"""How many times fewer games the adjusted win rate needs, and its bias and coverage.

    python -m benchmarks.luck [--games N] [--runs N] [--jobs N]

The first part plays real matches. The second simulates many matches of a simple game, in which
the true win rates and the luck are known exactly.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, stdev
from typing import Any, NamedTuple

from domain.games.registry import GAMES
from domain.ladders.intervals import wilson
from roost.arena.adjusted import Deal, adjusted_rate, adjusted_rates
from roost.arena.pool import outcomes_in_order
from roost.arena.schedule import Match
from roost.arena.sprt import Decision, Sprt
from roost.arena.standings import standings
from roost.arena.worker import Setup
from roost.machine import cores

GAME_COUNT, RUNS, SEED, MARGIN = 1000, 4000, 1, 0.1

_cdf = NormalDist().cdf
_CARDS, _REST = sqrt(0.85), sqrt(0.15)


class Player(NamedTuple):
    """A bot in the simple game, which it wins if its cards, its `skill` and noise add up to over 0.

    It resigns or crashes in the share `quits` of its games, and on any cards below `gives_up`. The
    evaluator knows none of that, and overrates the cards by the factor `overrated`.
    """

    skill: float = 0.0
    quits: float = 0.0
    gives_up: float = -9.0
    overrated: float = 1.0

    def win_rate(self) -> float:
        steps = (self.gives_up + (step + 0.5) / 200 for step in range(3600))
        chances = (NormalDist().pdf(x) * _cdf((_CARDS * x + self.skill) / _REST) for x in steps)
        return (1 - self.quits) * sum(chances) / 200

    def deal(self, random: Random, seats: int = 2) -> Deal:
        """Play a deal in each seat. Some of the cards follow the seat, and the rest are new."""
        dealt, wins, luck = random.gauss(), 0, 0.0
        for seat in range(seats):
            cards = 0.5 * dealt * (-1) ** seat + sqrt(0.75) * random.gauss()
            luck += _cdf(self.overrated * _CARDS * cards / _REST) - 0.5
            stays = random.random() >= self.quits and cards >= self.gives_up
            wins += stays and _CARDS * cards + self.skill + _REST * random.gauss() > 0
        return Deal(seats, wins, luck)


PLAYERS = {
    "equal": Player(),
    "plays badly": Player(skill=-1),
    "almost never wins": Player(skill=-2.4),
    "almost always wins": Player(skill=2),
    "resigns on bad cards": Player(gives_up=0.3),
    "crashes now and then": Player(quits=0.1),
    "mostly crashes": Player(quits=0.9),
    "misjudged cards": Player(skill=0.3, overrated=0.2),
}


class Accuracy(NamedTuple):
    """`error` is the standard error of `bias`, and `width` is that of the adjusted interval.

    The width is given as a share of the plain interval's.
    """

    bias: float
    error: float
    coverage: float
    width: float


def accuracy(player: Player, deals: int, runs: int, seats: int = 2) -> Accuracy:
    """Simulate `runs` matches, and compare their estimates with the true win rate."""
    random, truth = Random(f"{player} {deals}"), player.win_rate()
    rates, covered, widths, plain_widths = [], 0, 0.0, 0.0
    for _ in range(runs):
        played = [player.deal(random, seats) for _ in range(deals)]
        estimate: Any = adjusted_rate(played)
        low, high = estimate["adjusted_interval"]
        rates.append(estimate["adjusted_win_rate"])
        covered += low <= truth <= high
        widths += high - low
        plain_widths += _width(wilson(sum(deal.wins for deal in played), seats * deals))
    error = stdev(rates) / sqrt(runs)
    return Accuracy(fmean(rates) - truth, error, covered / runs, widths / plain_widths)


def stops(player: Player, runs: int, *, adjusted: bool) -> tuple[Counter[Decision], float]:
    """Count the SPRT's decisions at two seats, and give its mean number of games."""
    random, decisions, deals = Random(str(player)), Counter[Decision](), 0
    for _ in range(runs):
        test, decision = Sprt(MARGIN), None
        while not decision:
            deal, deals = player.deal(random), deals + 1
            decision = test.add(deal.wins - 1, deal.luck if adjusted else 0)
        decisions[decision] += 1
    return decisions, 2 * deals / runs


def with_lead(lead: float) -> Player:
    """Return the player whose win rate is `lead` above its rival's."""
    return Player(skill=NormalDist().inv_cdf((1 + lead) / 2))


def _width(interval: tuple[float, float]) -> float:
    return interval[1] - interval[0]


def _real_matches(games: int, jobs: int) -> Iterator[str]:
    for game in GAMES:
        for seats in (2, 4):
            for bot in ("heuristic", "expert"):
                match = Match(game, (bot, *["heuristic"] * (seats - 1)), games, SEED)
                played = list(outcomes_in_order(Setup(match, match.bots, measures_luck=True), jobs))
                plain = standings(match, played)["bots"][0]
                adjusted: Any = adjusted_rates(match, played)[0]
                for outcome in played:
                    for seat in outcome.seats:
                        seat.luck = 0
                rotated: Any = adjusted_rates(match, played)[0]
                intervals = (each["adjusted_interval"] for each in (adjusted, rotated))
                widths = [*map(_width, (plain["interval"], *intervals))]
                yield (
                    f"{game}, {seats} seats, {bot:9} against heuristic: "
                    f"{plain['win_rate']:.1%} ± {widths[0] / 2:.1%}, "
                    f"adjusted {adjusted['adjusted_win_rate']:.1%} ± {widths[1] / 2:.1%}: "
                    f"{(widths[0] / widths[1]) ** 2:.1f} times fewer games "
                    f"({(widths[0] / widths[2]) ** 2:.1f} by the rotation of seats alone)"
                )


def _simulated_matches(runs: int) -> Iterator[str]:
    for name, player in PLAYERS.items():
        for deals in (3, 10, 30, 300):
            bias, error, coverage, width = accuracy(player, deals, runs)
            yield (
                f"{name:20} {2 * deals:3} games: bias {bias:+.2%} ± {2 * error:.2%}, "
                f"covers {coverage:6.1%}, {width:.2f} of the plain width"
            )
    for lead in (0, MARGIN):
        for adjusted in (False, True):
            decisions, games = stops(with_lead(lead), runs, adjusted=adjusted)
            shares = (f"{d} {decisions[d] / runs:5.1%}" for d in ("first", "equal", "second"))
            test = "adjusted" if adjusted else "plain"
            yield f"{test:8} SPRT, lead {lead:3.0%}: {' '.join(shares)} in {games:,.0f} games"


def main(games: int = GAME_COUNT, runs: int = RUNS, jobs: int | None = None) -> None:
    if games:
        print(f"  {games:,} real games a row")
        for line in _real_matches(games, jobs or cores()):
            print(f"  {line}", flush=True)
    if runs:
        print(f"  {runs:,} simulated matches a row")
        for line in _simulated_matches(runs):
            print(f"  {line}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the adjusted win rate.")
    parser.add_argument("--games", type=int, default=GAME_COUNT, help="real games a row, or 0")
    parser.add_argument("--runs", type=int, default=RUNS, help="simulated matches a row, or 0")
    parser.add_argument("--jobs", type=int, help="processes; one a core unless given")
    main(**vars(parser.parse_args()))
