"""Trains a game's evaluator from nothing, by self-play, and writes its weights.

python -m training GAME [--seed N] [--out FILE]
"""

import argparse
import gc
import json
from collections import deque
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from domain import analysis
from domain.analysis.network import Weights
from domain.games.interface import Game
from domain.games.registry import GAMES
from training.model import Model
from training.self_play import examples


class Stage(NamedTuple):
    """Some rounds of training. `games` is the games in a round, by the number of seats.

    The learning `rate` and the `trace` fall from these values to the last ones.
    """

    rounds: int
    games: dict[int, int]
    rate: float
    trace: float


FIRST_STAGE = Stage(800, {2: 96, 3: 12, 4: 24, 5: 4, 6: 3}, rate=1.5e-3, trace=0.8)
LATER_STAGES = {"piou-piou": [Stage(400, {2: 128, 3: 32, 4: 256, 5: 16}, rate=5e-4, trace=0.6)]}
LAST_RATE, LAST_TRACE = 1e-5, 0.3
BATCH = 512
USES = 2
"""The number of rounds in which a game is learnt from."""


def train(game: Game[Any], stage: Stage, seed: int, start: Weights | None = None) -> Weights:
    """In each round, play some games at every table size, and then learn from them."""
    random, rng = Random(seed), np.random.default_rng(seed)
    model = Model(game.evaluator, rng)
    if start:
        model.load(start)
    recent: deque[list[tuple]] = deque(maxlen=USES)
    schedule = np.linspace((stage.rate, stage.trace), (LAST_RATE, LAST_TRACE), stage.rounds)
    for done, (rate, trace) in enumerate(schedule.tolist(), 1):
        batches = []
        for size in game.seats:
            (tables, seats), targets = examples(game, model, size, stage.games[size], trace, random)
            for part in np.array_split(rng.permutation(len(targets)), 1 + len(targets) // BATCH):
                batches.append(((tables[part], seats[part]), targets[part]))
        recent.append(batches)
        lessons = list(chain(*recent))
        for batch, targets in random.sample(lessons, len(lessons)):
            model.learn(batch, targets, rate)
        if done % 50 == 0:
            print(f"round {done} of {stage.rounds}", flush=True)
    return model.stored()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=[name for name, game in GAMES.items() if game.evaluator])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="where to write; Roost's own file unless given")
    asked = parser.parse_args()
    game = GAMES[asked.game]
    out = asked.out or Path(analysis.__file__).parent / "weights" / game.evaluator.weights
    gc.disable()  # self-play makes no cycles, and looking for them takes a third of the time
    weights = None
    for seed, stage in enumerate([FIRST_STAGE, *LATER_STAGES.get(game.name, [])], asked.seed):
        weights = train(game, stage, seed, weights)
        out.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
