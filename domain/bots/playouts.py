"""The `search` bot: guess the hidden cards, try each move with the real rules, keep the best."""

from collections.abc import Mapping
from itertools import islice
from math import ceil, exp, log2
from random import Random
from typing import Any

from domain.games.interface import Game, Move, Position
from domain.games.registry import GAMES
from domain.log.randomness import PlayoutRandomness


def search(position: Position) -> Move:
    """Sequential halving: each heat drops the worse half of the moves, so the best get most tries.

    All moves of a heat are tried on the same guesses, so that luck cancels between them.
    """
    snapshot, random = position.snapshot, position.random
    moves: list[Move] = list(snapshot["legal"])
    if len(moves) == 1:
        return moves[0]
    game = GAMES[snapshot["game"]]
    guesses = game.imagine(position)
    playout = _Playout(game, snapshot, random)
    heats = ceil(log2(len(moves)))
    budget = game.lookahead.playouts[len(snapshot["seats"])]
    random.shuffle(moves)  # sorting is stable, so this breaks ties by lot
    totals = dict.fromkeys(range(len(moves)), 0.0)
    for _ in range(heats):
        for guess in islice(guesses, max(1, budget // heats // len(totals))):
            for number in totals:
                totals[number] += playout.chances(guess, moves[number])
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        totals = {number: totals[number] for number in sorted(ranked[: ceil(len(ranked) / 2)])}
    return moves[next(iter(totals))]


class _Playout:
    def __init__(self, game: Game[Any], snapshot: Mapping[str, Any], random: Random) -> None:
        self._game, self._you = game, snapshot["you"]
        seats = len(snapshot["seats"])
        self._stayed = [seat for seat in range(seats) if seat not in snapshot["left"]]
        self._horizon = snapshot["turn"] + game.lookahead.turns[seats]
        self._chance, self._lot = PlayoutRandomness(random), random.random

    def chances(self, state: Any, move: Move) -> float:
        """The seat's chance of winning, as it looks a few turns after this move."""
        game, lot, instinct = self._game, self._lot, self._game.lookahead.instinct
        state = game.play(state, self._you, move)
        while True:
            if awaited := game.awaited(state):
                if game.turn(state) >= self._horizon:
                    return self._estimate(state)
                seat = awaited[int(lot() * len(awaited))]
                if seat in self._stayed:
                    liked = instinct(state, seat)
                    state = game.play(state, seat, liked[int(lot() * len(liked))])
                else:
                    state = game.play(state, seat, game.default_move(state, seat))
            elif fact := game.advance(state, self._chance):
                state = game.evolve(state, fact)
            else:
                return self._share_of_win(state)

    def _estimate(self, state: Any) -> float:
        odds = {seat: exp(self._game.lookahead.worth(state, seat)) for seat in self._stayed}
        return odds[self._you] / sum(odds.values())

    def _share_of_win(self, state: Any) -> float:
        scores = self._game.scores(state)
        best = max(scores[seat] for seat in self._stayed)
        winners = [seat for seat in self._stayed if scores[seat] == best]
        return 1 / len(winners) if self._you in winners else 0.0
