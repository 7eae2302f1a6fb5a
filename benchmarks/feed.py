"""The feed: its memory beside the games' own, and catching up beside listing the same games.

The Python client reads 2,000 games in pages of 200. Each rate is the median of seven rounds.
"""

import time
from random import Random
from statistics import median

from benchmarks import stored_games
from benchmarks.harness import report, roost_serve
from benchmarks.stored_games import bare_store, service_of
from roost.client import Client
from roost.server.embedded import url_of
from service.storage.redis.connection import scan
from service.storage.redis.servers import server_at

GAMES = 2000


def _memory() -> None:
    with bare_store() as data_dir:
        service, random = service_of(data_dir), Random(1)
        for _ in range(GAMES):
            stored_games.play(service, "heuristic", random)
        server = server_at(url_of(data_dir))

        def bytes_a_game(pattern: str) -> float:
            sizes = [("MEMORY", "USAGE", key, "SAMPLES", 0) for key in set(scan(server, pattern))]
            return sum(server.batch(sizes)) / GAMES

        logs = round(bytes_a_game("roost:*:game:*"))
        report(
            "a two-seat game in the feed", bytes_a_game("roost:*:feed*"), "bytes", "its log", logs
        )


def _reading(client: Client) -> None:
    for _ in range(GAMES):
        client.create_game("piou-piou", [{}, {}])

    def listing() -> float:
        began = time.perf_counter()
        return len(list(client.games())) / (time.perf_counter() - began)

    def catching_up(mine: bool) -> float:
        began, pages = time.perf_counter(), [client.feed(mine=mine)]
        while pages[-1]["more"]:
            pages.append(client.feed(pages[-1]["next"], mine=mine))
        return sum(len(page["entries"]) for page in pages) / (time.perf_counter() - began)

    rounds = [(listing(), catching_up(False), catching_up(True)) for _ in range(7)]
    listed, public, own = map(median, zip(*rounds, strict=True))
    report("catching up on /v1/feed", public, "entries/s", "/v1/games", round(listed))
    report("catching up on /v1/me/feed", own, "entries/s", "/v1/games", round(listed))


def main() -> None:
    _memory()
    with roost_serve() as server, Client(f"http://127.0.0.1:{server.port}") as client:
        client.register("ada")
        _reading(client)
