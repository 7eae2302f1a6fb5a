"""The house bots' win rates, with 95% intervals, beside the rates that they are meant to reach.

    python -m benchmarks.bots [--games N] [--jobs N] [BOT]

One bot plays in the arena against copies of its rival. The rows for `search` take tens of minutes.
"""

import argparse
from collections.abc import Iterator
from typing import Any

from roost.arena.pool import outcomes_in_order
from roost.arena.schedule import Match
from roost.arena.standings import standings
from roost.arena.worker import Setup
from roost.machine import cores

SEED = 1
TABLES = (("piou-piou", 2), ("cluk-cluk", 2), ("cluk-cluk", 4))
ROWS = {
    "heuristic": {"rival": "random", "games": 10_000, "targets": (0.97, 0.90, 0.62)},
    "search": {"rival": "heuristic", "games": 1_200, "targets": (0.53, 0.53, 0.30)},
}


def cells(bot: str, games: int | None = None, jobs: int | None = None) -> Iterator[dict[str, Any]]:
    row: dict[str, Any] = ROWS[bot]
    for (game, seats), target in zip(TABLES, row["targets"], strict=True):
        match = Match(game, (bot, *[row["rival"]] * (seats - 1)), games or row["games"], SEED)
        played = outcomes_in_order(Setup(match, match.bots), jobs or cores())
        standing = standings(match, list(played))["bots"][0]
        table = {"rival": row["rival"], "game": game, "seats": seats, "games": match.games}
        yield {**standing, **table, "target": target}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the house bots' win rates.")
    parser.add_argument("bot", nargs="?", choices=ROWS, help="only this bot's row")
    parser.add_argument("--games", type=int, help="games in each cell")
    parser.add_argument("--jobs", type=int, help="processes; one a core unless given")
    asked = parser.parse_args()
    for bot in [asked.bot] if asked.bot else ROWS:
        for cell in cells(bot, asked.games, asked.jobs):
            print(
                "{name} against {rival}, {game}, {seats} seats, {games} games: {win_rate:.1%} "
                "({interval[0]:.1%} to {interval[1]:.1%}), target {target:.0%}, "
                "{faults} faults".format(**cell),
                flush=True,
            )
