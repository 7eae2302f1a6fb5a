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

from benchmarks.harness import Figures
from domain.games.playing import SeatMove, play_on
from domain.games.registry import GAMES
from domain.log.randomness import PlayoutRandomness

Playout = Callable[[], int]
"""Plays one whole game, and says how many moves it took."""

ROUNDS = 31
RLCARD = "RLCard uno"
OPEN_SPIEL = "OpenSpiel crazy_eights"


def roost(name: str, seats: int, random: Random) -> Playout:
    game, chance = GAMES[name], PlayoutRandomness(random)
    options = game.resolve_options(game.fair_options, seats)

    def choose(state: Any, awaited: tuple[int, ...]) -> SeatMove:
        return awaited[0], random.choice(game.legal_moves(state, awaited[0]))

    def playout() -> int:
        history: list[Any] = []
        play_on(game, game.setup(seats, options), chance, history, choose)
        return [*map(type, history)].count(tuple)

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


def rates_by_round(engines: dict[str, Playout]) -> list[Figures]:
    """Moves a second of CPU time. The engines take short turns, so drift affects all alike."""
    return [{name: _rate(playout, 0.1) for name, playout in engines.items()} for _ in range(ROUNDS)]


def report_rates(rounds: list[Figures], unit: str, peers: dict[str, str]) -> None:
    """Print each engine's median rate, and the median of its ratios to each peer in a round."""
    print(f"{'':24}{unit:>10}", *(f"{heading:>12}" for heading in peers))
    for engine in rounds[0]:
        rate = median(rates[engine] for rates in rounds)
        ratios = (
            median(rates[engine] / rates[peer] for rates in rounds) for peer in peers.values()
        )
        print(f"{engine:24}{rate:10,.0f}", *(f"{ratio:12.2f}" for ratio in ratios))


def _rate(playout: Playout, seconds: float) -> float:
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        moves += playout()
    return moves / spent


def main() -> None:
    random = Random(1)
    ours = {f"{name}, {n} seats": roost(name, n, random) for name in GAMES for n in (2, 4)}
    engines = {**ours, RLCARD: rlcard_uno(random), OPEN_SPIEL: open_spiel_crazy_eights(random)}
    report_rates(
        rates_by_round(engines), "moves/s", {"x RLCard": RLCARD, "x OpenSpiel": OPEN_SPIEL}
    )
