"""Trains a game's evaluator from nothing, by self-play, and writes its weights.

python -m training GAME [--rounds N] [--seed N] [--out FILE]
"""

import argparse
import gc
import json
from collections import deque
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from domain import analysis
from domain.games.interface import Game
from domain.games.registry import GAMES
from training.model import Model
from training.self_play import examples

ROUNDS = 800
GAMES_A_ROUND = {2: 96, 3: 12, 4: 24, 5: 4, 6: 3}
"""By the number of seats."""
BATCH = 512
USES = 2
"""The number of rounds in which a game is learnt from."""
FIRST_RATE, LAST_RATE = 1.5e-3, 1e-5
FIRST_TRACE, LAST_TRACE = 0.8, 0.3


def train(game: Game[Any], rounds: int, seed: int) -> Model:
    """In each round, play some games at every table size, and then learn from them."""
    random, rng = Random(seed), np.random.default_rng(seed)
    model = Model(game.evaluator, rng)
    recent: deque[list[tuple]] = deque(maxlen=USES)
    schedule = np.linspace((FIRST_RATE, FIRST_TRACE), (LAST_RATE, LAST_TRACE), rounds).tolist()
    for done, (rate, trace) in enumerate(schedule, 1):
        batches = []
        for size in game.seats:
            (tables, seats), targets = examples(
                game, model, size, GAMES_A_ROUND[size], trace, random
            )
            for part in np.array_split(rng.permutation(len(targets)), 1 + len(targets) // BATCH):
                batches.append(((tables[part], seats[part]), targets[part]))
        recent.append(batches)
        lessons = list(chain(*recent))
        for batch, targets in random.sample(lessons, len(lessons)):
            model.learn(batch, targets, rate)
        if done % 50 == 0:
            print(f"round {done} of {rounds}", flush=True)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=[name for name, game in GAMES.items() if game.evaluator])
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="where to write; Roost's own file unless given")
    asked = parser.parse_args()
    game = GAMES[asked.game]
    out = asked.out or Path(analysis.__file__).parent / "weights" / game.evaluator.weights
    gc.disable()  # self-play makes no cycles, and looking for them takes a third of the time
    weights = train(game, asked.rounds, asked.seed).stored()
    out.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
