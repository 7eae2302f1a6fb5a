"""How long the house bots think on a server, beside the fixed time that they are given."""

import time
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from domain.bots import expert, gentle, heuristic
from domain.games.interface import Bot, Position
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import snapshot
from service.storage.game_log import GameLog, Secrets, encode
from workers.bot_turns import SeatEvents
from workers.move_times import EVALUATING_MS, QUICK_MS

MOVES = 5000
_NOW = timestamp(0)


def thinking_ms(game: str, seats: int, bots: list[Bot]) -> Iterator[float]:
    """Yield the processor time of each move, without end. It includes reading stored events."""
    places: list[Place] = [{"kind": "bot", "name": "expert"}] * seats
    for number in count():
        random = Random(number)
        seed = random.randbytes(32)
        created = created_event("g", GAMES[game], places, {}, seed, _NOW)
        referee = Referee.for_new_game(created, seed)
        log = GameLog(encode([created], None)[0], Secrets(seed, None))
        while not (table := referee.table).result:
            log.extend(encode(referee.events[log.table.seq :], None), table)
            seat, bot = random.choice(table.wait.seats), random.choice(bots)
            began = time.thread_time()
            events = SeatEvents(log, table.seq, [], seat)
            move = bot(Position(snapshot(table, seat, _NOW), events, random))
            yield (time.thread_time() - began) * 1000
            referee.move(seat, move)


def main() -> None:
    print(f"{'ms':<30} {'median':>7} {'99%':>7} {'99.9%':>7} {'given':>7}  over")
    for game, by_seats in EVALUATING_MS.items():
        for seats, given in by_seats.items():
            _print_row(f"{game}, {seats} seats", thinking_ms(game, seats, [expert, gentle]), given)
        for seats in (min(by_seats), max(by_seats)):
            title = f"{game}, {seats} seats, heuristic"
            _print_row(title, thinking_ms(game, seats, [heuristic]), QUICK_MS[game])


def _print_row(title: str, moves: Iterator[float], given: float) -> None:
    times = sorted(islice(moves, MOVES))
    figures = [*(times[int(share * MOVES)] for share in (0.5, 0.99, 0.999)), given]
    columns = " ".join(f"{figure:7.2f}" for figure in figures)
    over = sum(taken > given for taken in times)
    print(f"{title:<30} {columns}  {over} of {MOVES:,}", flush=True)
