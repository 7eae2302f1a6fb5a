"""Games that a model plays against itself, and the chances that it should have given in them."""

from collections.abc import Generator
from random import Random
from typing import Any

import numpy as np

from domain.analysis.chances import chances
from domain.games.interface import Game, Inputs
from domain.log.randomness import PlayoutRandomness
from training.model import Batch, Model, batch_of

EXPLORING = 0.08
"""The share of moves that are made at random."""
FAIR_OPTIONS = 0.85
"""The share of games that are played with the arena's options. The rest have the lobby's."""


class _Record:
    """One game's states with every hand open, and some of them as the seat that moved saw them."""

    def __init__(self) -> None:
        self.states: list[Inputs] = []
        self.seen: list[tuple[int, Inputs]] = []
        self.explored: dict[int, Inputs | list[float]] = {}
        self.result: list[float] = []


def examples(
    game: Game[Any], model: Model, seats: int, games: int, trace: float, random: Random
) -> tuple[Batch, np.ndarray]:
    """Play games side by side. Return their states, and a target for each by TD(lambda).

    `trace` is lambda: how much of a target comes from the next state's target, not its estimate.
    """
    records = [_Record() for _ in range(games)]
    asking = [(play, next(play)) for play in (_play(game, seats, random, r) for r in records)]
    while asking:
        values = model.chances(batch_of([i for _, inputs in asking for i in inputs])).tolist()
        start, still_asking = 0, []
        for play, inputs in asking:
            if asked := play.send(values[start : start + len(inputs)]):
                still_asking.append((play, asked))
            start += len(inputs)
        asking = still_asking
    return _with_targets(model, records, trace)


def _play(
    game: Game[Any], seats: int, random: Random, record: _Record
) -> Generator[list[Inputs], list[list[float]], None]:
    """Play one game. Yield the states that need an estimate, and at the end none."""
    evaluator, randomness = game.evaluator, PlayoutRandomness(random)
    inputs, settle = evaluator.inputs, evaluator.settle
    options = game.fair_options if random.random() < FAIR_OPTIONS else {}
    state = game.setup(seats, game.resolve_options(options, seats))
    while not game.ending(state):
        if not (awaited := game.awaited(state)):
            fact = game.advance(state, randomness)
            for draw in evaluator.draws(state, fact):
                record.states.append(inputs(draw.after(draw.cards), None))
            state = game.evolve(state, fact)
            continue
        seat = random.choice(awaited)
        nexts = [settle(game.play(state, seat, move)) for move in game.legal_moves(state, seat)]
        seen = [None if game.ending(after) else inputs(after, seat) for after in nexts]
        best = 0
        if len(nexts) > 1:
            estimates = iter((yield [*filter(None, seen)]) if any(seen) else ())
            values = [
                (next(estimates) if known else chances(game, after))[seat]
                for after, known in zip(nexts, seen, strict=True)
            ]
            best = values.index(max(values))
        chosen = random.randrange(len(nexts)) if random.random() < EXPLORING else best
        if chosen != best:
            instead = inputs(nexts[best], None) if seen[best] else chances(game, nexts[best])
            record.explored[len(record.states)] = instead
        state = nexts[chosen]
        if seen[chosen]:
            record.seen.append((len(record.states), seen[chosen]))
            record.states.append(inputs(state, None))
    record.result = chances(game, state)
    yield []


def _with_targets(model: Model, records: list[_Record], trace: float) -> tuple[Batch, np.ndarray]:
    states = [state for record in records for state in record.states]
    skipped = [s for record in records for s in record.explored.values() if isinstance(s, tuple)]
    batch = batch_of(states + skipped)
    estimates = model.chances(batch)
    of_skipped, targets = iter(estimates[len(states) :]), np.empty_like(estimates[: len(states)])
    start, seen, seen_at = 0, [], []
    for record in records:
        # Before a random move, the target is what the best move would have been worth.
        instead = {
            start + step: next(of_skipped) if isinstance(best, tuple) else np.array(best)
            for step, best in record.explored.items()
        }
        target = np.array(record.result)
        for step in reversed(range(start, start + len(record.states))):
            targets[step] = target = instead.get(step + 1, target)
            target = trace * target + (1 - trace) * estimates[step]
        seen += [inputs for _, inputs in record.seen]
        seen_at += [start + step for step, _ in record.seen]
        start += len(record.states)
    tables, seats = (
        np.concatenate([part[: len(states)], more])
        for part, more in zip(batch, batch_of(seen), strict=True)
    )
    return (tables, seats), np.concatenate([targets, targets[seen_at]])
