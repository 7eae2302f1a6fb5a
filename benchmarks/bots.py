"""The house bots' win rates, plain and without luck, with 95% intervals.

    python -m benchmarks.bots [--games N] [--jobs N] [BOT RIVAL]

One bot plays in the arena against copies of its rival. The rows with `search` take tens of minutes.
"""

import argparse
from typing import Any

from roost.arena.adjusted import adjusted_rates
from roost.arena.pool import outcomes_in_order
from roost.arena.schedule import Match
from roost.arena.standings import standings
from roost.arena.worker import Setup
from roost.machine import cores

SEED = 1
TABLES = (("piou-piou", 2), ("piou-piou", 4), ("cluk-cluk", 2), ("cluk-cluk", 4))
GAMES = {
    ("heuristic", "random"): (1000, 400, 1000, 400),
    ("gentle", "heuristic"): (1000, 400, 1000, 400),
    ("expert", "heuristic"): (1000, 400, 1000, 400),
    ("search", "heuristic"): (300, 100, 300, 100),
    ("expert", "search"): (800, 600, 400, 200),
}
"""For a bot and its rival, the number of games at each table."""


def cell(game: str, bots: tuple[str, ...], games: int, jobs: int) -> str:
    match = Match(game, bots, games, SEED)
    played = list(outcomes_in_order(Setup(match, bots, measures_luck=True), jobs))
    row: Any = {**standings(match, played)["bots"][0], **adjusted_rates(match, played)[0]}
    return (
        "{win_rate:.1%} ({interval[0]:.1%} to {interval[1]:.1%}), without luck "
        "{adjusted_win_rate:.1%} ({adjusted_interval[0]:.1%} to {adjusted_interval[1]:.1%})"
    ).format(**row)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the house bots' win rates.")
    parser.add_argument("row", nargs="*", metavar="BOT RIVAL", help="only this row")
    parser.add_argument("--games", type=int, help="games in each cell")
    parser.add_argument("--jobs", type=int, default=cores(), help="processes; one a core")
    asked = parser.parse_args()
    if asked.row and tuple(asked.row) not in GAMES:
        parser.error(f"the rows are {', '.join(map(' '.join, GAMES))}")
    for bot, rival in [tuple(asked.row)] if asked.row else GAMES:
        for (game, seats), usual in zip(TABLES, GAMES[bot, rival], strict=True):
            games = asked.games or usual
            figures = cell(game, (bot, *[rival] * (seats - 1)), games, asked.jobs)
            print(f"{bot} against {rival}, {game}, {seats} seats, {games}: {figures}", flush=True)
