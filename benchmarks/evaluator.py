"""How well the evaluator's chances and mistakes hold, in games that it was not trained on.

    python -m benchmarks.evaluator [--games N] [--mistakes N]

Training deals its own games, so the arena's are new to it.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean, stdev
from typing import Any

from domain.analysis.chances import chances, move_values
from domain.analysis.luck import tables_of
from domain.analysis.report import analyse
from domain.games.interface import Game, Move
from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.log.randomness import PlayoutRandomness
from domain.table.results import share_of_win
from roost.arena.game import HOUSE, play_game
from roost.arena.schedule import Match
from roost.sim import Replay

GAME_COUNT, MISTAKES, GUESSES = 500, 60, 48


def logs(game: str, bots: tuple[str, ...]) -> Iterator[list[Event]]:
    """Yield the logs of games without end, each on a deal of its own."""
    match = Match(game, bots, games=0, seed=1)
    for deal in count():
        yield play_game(match, [HOUSE[bot] for bot in bots], deal * len(bots), keep_log=False)[1]


def calibration(game: str, bots: tuple[str, ...], games: int) -> dict[int, tuple[float, ...]]:
    """Group the chances given before moves by the nearest 10%.

    Return each group's mean chance, its mean share of the win, and its share of all chances.
    """
    groups = defaultdict(list)
    for events in islice(logs(game, bots), games):
        *tables, last = tables_of(events)
        for table in [table for table in tables if table.wait.seats][:: len(bots) + 1]:
            for seat, chance in enumerate(chances(table.game, table.state)):
                groups[round(10 * chance) * 10].append((chance, share_of_win(last.result, seat)))
    total = sum(map(len, groups.values()))
    return {
        given: (*map(fmean, zip(*pairs, strict=True)), len(pairs) / total)
        for given, pairs in sorted(groups.items())
    }


def second_looks(game: str, bots: tuple[str, ...]) -> Iterator[tuple[float, float, float]]:
    """Yield each mistake's cost, its cost when played on, and that figure's standard error."""
    rules = GAMES[game]
    for events in logs(game, bots):
        for decision in analyse(events)["decisions"]:
            if decision["mistake"]:
                seq, seat = decision["seq"], decision["seat"]
                position = Replay(events).position(seq, seat, seed=seq)
                costs = [
                    _played_on(rules, state, seat, decision["best"])
                    - _played_on(rules, state, seat, decision["move"])
                    for state in islice(rules.search.sample_states(position), GUESSES)
                ]
                yield decision["cost"], fmean(costs), stdev(costs) / GUESSES**0.5


def _played_on(game: Game[Any], state: Any, seat: int, move: Move) -> float:
    """A seat's chance after a move, once all have played as `expert` for a round of the table."""
    randomness, seats = PlayoutRandomness(Random(0)), len(game.scores(state))
    horizon = game.turn(state) + (seats + 1 if game.name == "piou-piou" else 1)
    state = game.play(state, seat, move)
    while game.turn(state) < horizon and not game.ending(state):
        if awaited := game.awaited(state):
            legal = game.legal_moves(state, awaited[0])
            values = move_values(game, state, awaited[0], legal)
            state = game.play(state, awaited[0], legal[values.index(max(values))])
        else:
            state = game.evolve(state, game.advance(state, randomness))
    return chances(game, state)[seat]


def _print_calibration(game: str, seats: int, bot: str, games: int) -> None:
    groups = calibration(game, (bot,) * seats, games)
    won = "  ".join(f"{given}%: {groups[given][1]:.1%}" for given in (10, 30, 50, 70, 90))
    error = sum(abs(chance - wins) * share for chance, wins, share in groups.values())
    print(f"  {game}, {seats} of {bot:9}  {won}  mean error {100 * error:.1f} points", flush=True)


def _print_mistakes(game: str, seats: int, mistakes: int) -> None:
    looks = list(islice(second_looks(game, ("heuristic", "gentle") * (seats // 2)), mistakes))
    print(
        f"  {game}, {seats} seats: {len(looks)} mistakes cost {fmean(c for c, _, _ in looks):.1%}, "
        f"and {fmean(c for _, c, _ in looks):.1%} when played on. "
        f"{sum(c > 0 for _, c, _ in looks)} were then worse than the best move, "
        f"and {sum(c < -2 * error for _, c, error in looks)} clearly better",
        flush=True,
    )


def main(games: int = GAME_COUNT, mistakes: int = MISTAKES) -> None:
    for name, game in GAMES.items() if games else ():
        for seats in game.seats:
            for bot in ("expert", "heuristic") if seats in (2, 4) else ("expert",):
                _print_calibration(name, seats, bot, 4 * games // seats)
    for name in GAMES if mistakes else ():
        for seats in (2, 4):
            _print_mistakes(name, seats, mistakes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the evaluator.")
    parser.add_argument("--games", type=int, default=GAME_COUNT, help="at four seats, or 0")
    parser.add_argument("--mistakes", type=int, default=MISTAKES, help="for each row, or 0")
    main(**vars(parser.parse_args()))
