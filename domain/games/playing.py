"""The loop that advances a game. The referee, the simulator and the environments all use it."""

from collections.abc import Callable
from typing import Any, TypeVar

from domain.games.interface import Game, Move
from domain.log.chain import Fact
from domain.log.randomness import Randomness

S = TypeVar("S")

SeatMove = tuple[int, Move]

Choose = Callable[[S, tuple[int, ...]], SeatMove | None]
"""(a state, the seats that it awaits) → one of them with its move, or None to stop there."""


def play_on(
    game: Game[S],
    state: S,
    randomness: Randomness,
    history: list[Any],
    choose: Choose[S] | None = None,
    evolve: Callable[[S, Fact], S] | None = None,
) -> S:
    """Return the state in which the game is over, or awaits a move that `choose` does not give.

    Each `Fact` and each `SeatMove` on the way is appended to `history`. A caller that applies each
    fact itself gives its own `evolve`, so that the work is not done twice.
    """
    awaited_in, play, advance, evolve = game.awaited, game.play, game.advance, evolve or game.evolve
    step: Fact | SeatMove | None
    while True:
        if awaited := awaited_in(state):
            if not (choose and (step := choose(state, awaited))):
                return state
            state = play(state, step[0], step[1])
        elif step := advance(state, randomness):
            state = evolve(state, step)
        else:
            return state
        history.append(step)
