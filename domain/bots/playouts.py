"""The `search` bot: guess the hidden cards, try each move with the real rules, keep the best.

It sees the game only through `Simulation`, which every author has as `roost.sim.State`.
"""

from collections.abc import Callable
from itertools import islice
from math import ceil, log2
from typing import Any

from domain.games.interface import Move, Position, SearchSupport
from domain.table.simulation import Simulation

_KEPT_EACH_TURN = 0.999
"""The share of its worth that a win keeps for each turn of delay."""


def best_move(support: SearchSupport[Any], position: Position) -> Move:
    """Choose a move by sequential halving: each round drops the worse half of the moves.

    So the best moves get the most playouts. Within a round, all moves are tried on the same
    sampled states, so that luck cancels between them.
    """
    snapshot, random = position.snapshot, position.random
    moves: list[Move] = list(snapshot["legal"])
    if len(moves) == 1:
        return moves[0]
    samples = Simulation.samples(position)
    you, horizon = snapshot["you"], snapshot["turn"] + support.turns[len(snapshot["seats"])]
    rounds = ceil(log2(len(moves)))
    budget = support.playouts[len(snapshot["seats"])]
    random.shuffle(moves)  # sorting is stable, so this breaks ties at random
    totals = dict.fromkeys(range(len(moves)), 0.0)
    for _ in range(rounds):
        for state in islice(samples, max(1, budget // rounds // len(totals))):
            for number in totals:
                totals[number] += _win_chance(state, you, moves[number], horizon)
        totals = _better_half(totals)
    return moves[next(iter(totals))]


def best_move_in_time(
    support: SearchSupport[Any], position: Position, used: Callable[[], float]
) -> Move:
    """Choose as `best_move` does, but think until `used`, the share of the time spent, reaches 1.

    It uses all its time even with one legal move, since a quick answer would give its hand away.
    """
    snapshot, random = position.snapshot, position.random
    moves: list[Move] = random.sample(snapshot["legal"], len(snapshot["legal"]))
    samples = Simulation.samples(position)
    you, horizon = snapshot["you"], snapshot["turn"] + support.turns[len(snapshot["seats"])]
    rounds = max(1, ceil(log2(len(moves))))
    totals = dict.fromkeys(range(len(moves)), 0.0)
    for done in range(1, rounds + 1):
        until = done / rounds
        while used() < until:
            state = next(samples)
            chances = {
                n: _win_chance(state, you, moves[n], horizon) for n in totals if used() < until
            }
            if len(chances) == len(totals):  # a state counts for all moves, or for none
                totals = {n: totals[n] + chances[n] for n in totals}
        totals = _better_half(totals)
    return moves[next(iter(totals))]


def _better_half(totals: dict[int, float]) -> dict[int, float]:
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    return {number: totals[number] for number in sorted(ranked[: ceil(len(ranked) / 2)])}


def _win_chance(state: Simulation, you: int, move: Move, horizon: int) -> float:
    """The seat's chance of winning, as it looks a few turns after this move.

    A later win counts a little less. Otherwise a win now would only tie with one that can wait.
    """
    later = state.play(you, move).rollout(horizon)
    return later.win_chance(you) * _KEPT_EACH_TURN ** (later.turn - state.turn)
