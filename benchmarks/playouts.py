"""Random playouts on one core: Roost's rules beside RLCard's UNO and OpenSpiel's Crazy Eights.

    ./run bench playouts

Every engine lists the legal moves, picks one at random and plays it. Shuffling and dealing are
timed, but only players' moves are counted. RLCard's `env.step` also encodes an observation.
"""

import time
from collections.abc import Callable
from random import Random
from statistics import median
from typing import Any

from domain.games.registry import GAMES
from domain.log.randomness import PlayoutRandomness

Playout = Callable[[], int]
"""Plays one whole game, and says how many moves it took."""

RLCARD = "RLCard uno"
OPEN_SPIEL = "OpenSpiel crazy_eights"


def roost(name: str, seats: int, random: Random) -> Playout:
    game, chance = GAMES[name], PlayoutRandomness(random)
    options = game.resolve_options(game.fair_options, seats)

    def playout() -> int:
        state, moves = game.setup(seats, options), 0
        while True:
            if awaited := game.awaited(state):
                seat = awaited[0]
                state = game.play(state, seat, random.choice(game.legal_moves(state, seat)))
                moves += 1
            elif fact := game.advance(state, chance):
                state = game.evolve(state, fact)
            else:
                return moves

    return playout


def rlcard_uno(random: Random) -> Playout:
    import rlcard

    env = rlcard.make("uno", config={"seed": 1})

    def playout() -> int:
        (state, _), moves = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            moves += 1
        return moves

    return playout


def open_spiel_crazy_eights(random: Random) -> Playout:
    import pyspiel

    game = pyspiel.load_game("crazy_eights")

    def playout() -> int:
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
        return moves

    return playout


def median_rates(
    engines: dict[str, Playout], seconds: float = 0.3, rounds: int = 7
) -> dict[str, float]:
    """Median moves a second of CPU time. The engines take turns, so drift affects all alike."""
    samples = [{name: _rate(one, seconds) for name, one in engines.items()} for _ in range(rounds)]
    return {name: median(sample[name] for sample in samples) for name in engines}


def measure(seconds: float = 0.3, rounds: int = 7) -> dict[str, Any]:
    random = Random(1)
    ours = {f"{name}, {n} seats": roost(name, n, random) for name in GAMES for n in (2, 4)}
    engines = {**ours, RLCARD: rlcard_uno(random), OPEN_SPIEL: open_spiel_crazy_eights(random)}
    rates = median_rates(engines, seconds, rounds)
    return {
        "moves_per_second": rates,
        "times_rlcard": {name: rates[name] / rates[RLCARD] for name in ours},
        "times_open_spiel": {name: rates[name] / rates[OPEN_SPIEL] for name in ours},
    }


def _rate(playout: Playout, seconds: float) -> float:
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        moves += playout()
    return moves / spent


def main() -> None:
    figures = measure()
    print(f"{'':24}{'moves/s':>10}{'x RLCard':>10}{'x OpenSpiel':>13}")
    for engine, rate in figures["moves_per_second"].items():
        line = f"{engine:24}{rate:10,.0f}"
        if engine in figures["times_rlcard"]:
            line += f"{figures['times_rlcard'][engine]:10.2f}"
            line += f"{figures['times_open_spiel'][engine]:13.2f}"
        print(line)
