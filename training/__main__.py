"""Trains a game's evaluator from nothing, by self-play, and writes its weights.

python -m training GAME [--rounds N] [--seed N] [--out FILE]
"""

import argparse
import json
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from domain import analysis
from domain.games.interface import Game
from domain.games.registry import GAMES
from training.model import Model
from training.self_play import examples

ROUNDS = 600
SEATS_A_SIZE = 96
"""In each round, each table size gets as many games as have about this many seats."""
BATCH = 512
FIRST_RATE, LAST_RATE = 2e-3, 3e-5


def train(game: Game[Any], rounds: int, seed: int) -> Model:
    """In each round, play some games at every table size, and then learn from them."""
    random, rng = Random(seed), np.random.default_rng(seed)
    model = Model(game.evaluator, rng)
    for done, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, rounds), 1):
        batches = []
        for size in game.seats:
            (tables, seats), targets = examples(game, model, size, _games(size), random)
            for part in np.array_split(rng.permutation(len(targets)), 1 + len(targets) // BATCH):
                batches.append(((tables[part], seats[part]), targets[part]))
        random.shuffle(batches)
        for batch, targets in batches:
            model.learn(batch, targets, float(rate))
        if done % 50 == 0:
            print(f"round {done} of {rounds}", flush=True)
    return model


def _games(size: int) -> int:
    return {2: 96, 3: 12, 4: 24, 5: 4, 6: 3}[size]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=[name for name, game in GAMES.items() if game.evaluator])
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="where to write; Roost's own file unless given")
    asked = parser.parse_args()
    game = GAMES[asked.game]
    out = asked.out or Path(analysis.__file__).parent / "weights" / game.evaluator.weights
    weights = train(game, asked.rounds, asked.seed).stored()
    out.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
