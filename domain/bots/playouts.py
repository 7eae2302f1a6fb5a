"""The `search` bot: guess the hidden cards, try each move with the real rules, keep the best."""

from collections.abc import Callable, Mapping
from itertools import islice
from math import ceil, exp, log2
from random import Random
from typing import Any

from domain.games.interface import Game, Move, Position, SearchSupport
from domain.log.randomness import PlayoutRandomness


def best_move(game: Game[Any], support: SearchSupport[Any], position: Position) -> Move:
    """Choose a move by sequential halving: each round drops the worse half of the moves.

    So the best moves get the most playouts. Within a round, all moves are tried on the same
    sampled states, so that luck cancels between them.
    """
    snapshot, random = position.snapshot, position.random
    moves: list[Move] = list(snapshot["legal"])
    if len(moves) == 1:
        return moves[0]
    samples = support.sample_states(position)
    playout = _Playout(game, support, snapshot, random)
    rounds = ceil(log2(len(moves)))
    budget = support.playouts[len(snapshot["seats"])]
    random.shuffle(moves)  # sorting is stable, so this breaks ties at random
    totals = dict.fromkeys(range(len(moves)), 0.0)
    for _ in range(rounds):
        for state in islice(samples, max(1, budget // rounds // len(totals))):
            for number in totals:
                totals[number] += playout.win_chance(state, moves[number])
        totals = _better_half(totals)
    return moves[next(iter(totals))]


def best_move_in_time(
    game: Game[Any], support: SearchSupport[Any], position: Position, used: Callable[[], float]
) -> Move:
    """Choose as `best_move` does, but think until `used`, the share of the time spent, reaches 1.

    It uses all its time even with one legal move, since a quick answer would give its hand away.
    """
    snapshot, random = position.snapshot, position.random
    moves: list[Move] = random.sample(snapshot["legal"], len(snapshot["legal"]))
    samples = support.sample_states(position)
    playout = _Playout(game, support, snapshot, random)
    rounds = max(1, ceil(log2(len(moves))))
    totals = dict.fromkeys(range(len(moves)), 0.0)
    for done in range(1, rounds + 1):
        until = done / rounds
        while used() < until:
            state = next(samples)
            chances = {n: playout.win_chance(state, moves[n]) for n in totals if used() < until}
            if len(chances) == len(totals):  # a state counts for all moves, or for none
                totals = {n: totals[n] + chances[n] for n in totals}
        totals = _better_half(totals)
    return moves[next(iter(totals))]


def _better_half(totals: dict[int, float]) -> dict[int, float]:
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    return {number: totals[number] for number in sorted(ranked[: ceil(len(ranked) / 2)])}


class _Playout:
    def __init__(
        self,
        game: Game[Any],
        support: SearchSupport[Any],
        snapshot: Mapping[str, Any],
        random: Random,
    ) -> None:
        self._game, self._support, self._you = game, support, snapshot["you"]
        seats = len(snapshot["seats"])
        self._stayed = [seat for seat in range(seats) if seat not in snapshot["left"]]
        self._horizon = snapshot["turn"] + support.turns[seats]
        self._randomness, self._rng = PlayoutRandomness(random), random.random

    def win_chance(self, state: Any, move: Move) -> float:
        """The seat's chance of winning, as it looks a few turns after this move."""
        game, rng, rollout_policy = self._game, self._rng, self._support.rollout_policy
        state = game.play(state, self._you, move)
        while True:
            if awaited := game.awaited(state):
                if game.turn(state) >= self._horizon:
                    return self._estimate(state)
                seat = awaited[int(rng() * len(awaited))]
                if seat in self._stayed:
                    liked = rollout_policy(state, seat)
                    state = game.play(state, seat, liked[int(rng() * len(liked))])
                else:
                    state = game.play(state, seat, game.default_move(state, seat))
            elif fact := game.advance(state, self._randomness):
                state = game.evolve(state, fact)
            else:
                return self._share_of_win(state)

    def _estimate(self, state: Any) -> float:
        odds = {seat: exp(self._support.evaluate(state, seat)) for seat in self._stayed}
        return odds[self._you] / sum(odds.values())

    def _share_of_win(self, state: Any) -> float:
        scores = self._game.scores(state)
        best = max(scores[seat] for seat in self._stayed)
        winners = [seat for seat in self._stayed if scores[seat] == best]
        return 1 / len(winners) if self._you in winners else 0.0
