"""`roost arena` with two `heuristic` bots, beside release 1.0.0.

The time is the processor's, for the whole command and its workers, starting included. Luck is not
measured. Both sides play 600 games from one seed, and must get the same result.
"""

import json
import subprocess
from functools import partial

from benchmarks.compare import RELEASE, checkout_of
from benchmarks.harness import (
    THIS_CHECKOUT,
    Checkout,
    Figures,
    children_seconds,
    interleave,
    report_rounds,
)
from domain.games.registry import GAMES

GAME_COUNT, SECONDS = 600, 12


def one_match(game: str, checkout: Checkout, games: int = GAME_COUNT) -> Figures:
    words = "arena", game, "heuristic", "heuristic", "--games", str(games), "--seed", "1", "--json"
    # Release 1.0.0 measures no luck, and has no option for that.
    flags = ["--no-luck"] if (checkout.folder / "roost/arena/adjusted.py").exists() else []
    before = children_seconds()
    printed = subprocess.check_output(
        [checkout.python, "-Pm", "roost", *words, *flags], env=checkout.environment()
    )
    rate = games / (children_seconds() - before)
    return {"rate": rate, "wins": json.loads(printed)["bots"][0]["wins"]}


def main(other: str = RELEASE) -> None:
    with checkout_of(other) as release:
        for game in GAMES:
            for checkout in (THIS_CHECKOUT, release):
                one_match(game, checkout, games=2)  # compiles the modules
            measure = partial(one_match, game)
            rounds = interleave(measure, THIS_CHECKOUT, release, SECONDS, warm_up=False)
            if any(ours["wins"] != theirs["wins"] for ours, theirs in rounds):
                raise SystemExit(f"{game}: the same seed gave different results")
            report_rounds(game, rounds, "rate", "games/CPU s", "release")
