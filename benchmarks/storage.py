"""Loading a stored game, beside `eventsourcing` on SQLite; and the size of a stored game.

Loading includes folding the events, and the peer folds a simpler state. A size is the mean growth
of Redis's memory over 200 games, with their indexes and idempotency records.
"""

import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks import stored_games
from benchmarks.harness import report
from benchmarks.stored_games import bare_store, service_of
from roost.server.embedded import url_of
from service.storage.games import GameRepository
from service.storage.redis.servers import info, server_at

GAMES_SIZED = 200


class Hand(Aggregate):
    """The peer's aggregate. It is simpler than a table: one hand, and no seats, clock or hashes."""

    def __init__(self) -> None:
        self.cards = ["hen"] * 4

    @event("Swapped")
    def swap(self, seat: int, card: str) -> None:
        self.cards = [*self.cards[1:], card]


def _rate(events: int, load: Callable[[], object]) -> float:
    began = time.perf_counter()
    for _ in range(20):
        load()
    return events * 20 / (time.perf_counter() - began)


def _loading(data_dir: Path) -> None:
    service = service_of(data_dir)
    table = stored_games.play(service, "stall", Random(1), turns=100).table
    env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(data_dir / "peer")}
    peer, hand = Application(env), Hand()
    for n in range(table.seq - 1):
        hand.swap(n % 2, "rooster")
    peer.save(hand)
    server = server_at(url_of(data_dir))  # each load gets a new repository, with an empty cache
    rates = [
        (
            _rate(table.seq, lambda: GameRepository(server, service.store.archive).load(table.id)),
            _rate(table.seq, lambda: peer.repository.get(hand.id)),
        )
        for _ in range(9)
    ]
    ours, theirs = map(median, zip(*rates, strict=True))
    report(f"load and fold {table.seq} events", ours, "events/s", "eventsourcing", round(theirs))


def _size(data_dir: Path, style: str) -> None:
    service, random = service_of(data_dir), Random(1)
    server = server_at(url_of(data_dir))
    before = int(info(server)["used_memory"])
    events = sum(stored_games.play(service, style, random).table.seq for _ in range(GAMES_SIZED))
    used = int(info(server)["used_memory"]) - before
    work = f"a game played as `{style}` does ({events // GAMES_SIZED} events), in Redis"
    report(work, used / GAMES_SIZED / 1000, "kB")


def main() -> None:
    with bare_store() as data_dir:
        _loading(data_dir)
        for style in ("heuristic", "random"):
            _size(data_dir, style)
