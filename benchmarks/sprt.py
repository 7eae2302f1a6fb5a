"""The error rates of `roost arena --sprt`, and the games that it needs, by simulation."""

from collections import Counter
from random import Random

from roost.arena.sprt import Decision, Sprt

MARGIN = 0.1
RUNS = 5000


def simulate(lead: float, split: float, runs: int) -> tuple[Counter[Decision], float]:
    """Count the decisions, and give the mean number of games, for two bots at two seats.

    The first bot is truly `lead` ahead in win rate. In the share `split` of deals, the cards decide
    and each bot wins once.
    """
    random, decisions, deals = Random(f"{lead} {split}").random, Counter[Decision](), 0
    wins_both = (1 - split + lead) / 2
    for _ in range(runs):
        test, decision = Sprt(MARGIN), None
        while not decision:
            draw, deals = random(), deals + 1
            decision = test.add(1 if draw < wins_both else 0 if draw < wins_both + split else -1)
        decisions[decision] += 1
    return decisions, 2 * deals / runs


def main() -> None:
    for lead in (0, 0.05, 0.1, 0.3):
        for split in (0.2, 0.5, 0.7):
            decisions, games = simulate(lead, split, RUNS)
            shares = (f"{d} {decisions[d] / RUNS:6.1%}" for d in ("first", "equal", "second"))
            print(f"  lead {lead:4.0%}, {split:.0%} split:", *shares, f"in {games:,.0f} games")
