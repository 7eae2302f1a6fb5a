"""Ladders of many games: the first view, a view after one more game, and fifty at once.

The logs are written straight to the store of a running server, with random results. Each ladder has
its summary, as it would after being played.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median
from typing import Any

import httpx

from benchmarks.harness import HOST, Running, roost_serve
from benchmarks.stored_games import service_of
from domain.ladders.terms import opening_record
from service.bootstrap import Service
from service.ladders.terms import new_terms
from service.storage.ladders import LadderChange

ENTRANTS, VIEWERS, LADDERS, SECONDS = 30, 6, 50, 30

_WEB = "roost.server.web"
_random = Random(1)


def _ladder(service: Service, games: int, seats: int, bots: list[str] | None = None) -> str:
    """Store a paused ladder of so many games, between house bots or else 30 players."""
    asked: Any = {"name": "Term", "game": "piou-piou", "players": seats, "bots": bots or []}
    asked |= {"unlimited": True, "paused": True}
    ladder_id = service.store.clock.new_id()
    terms = new_terms("host", asked, service.accounts) | {"id": ladder_id}
    service.store.ladders.create(opening_record(terms), {}, [])
    names = bots or [f"student{number}" for number in range(ENTRANTS)]
    _append(service, ladder_id, [{"type": "entered", "name": it} for it in names if not bots])
    for _ in range(games // 250):
        _add_games(service, ladder_id, 250)
    return ladder_id


def _add_games(service: Service, ladder_id: str, games: int) -> None:
    ladder, records = service.ladder_queries.load(ladder_id), []
    seats, figures = ladder.terms["players"], {"moves": 16, "timeouts": 0, "thinking_ms": 400}
    for _ in range(games):
        game, ranks = service.store.clock.new_id(), _random.sample(range(1, seats + 1), seats)
        rated = {"ranks": ranks, "left": [], "figures": [figures | {"faults": 0}] * seats}
        records += [
            {"type": "paired", "game": game, "seats": _random.sample([*ladder.entrants], seats)},
            {"type": "rated", "game": game, **rated, "hash": _random.randbytes(32).hex()},
        ]
    _append(service, ladder_id, records)


def _append(service: Service, ladder_id: str, records: list[Any]) -> None:
    """Append, and then load the ladder, which keeps its summary up to date as a worker does."""
    log = service.ladder_queries.log(ladder_id)
    service.store.ladders.append(LadderChange(log, log.version, records), [])
    service.ladder_queries.log(ladder_id)


def _view_ms(http: httpx.Client, path: str) -> float:
    began = time.perf_counter()
    http.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def _first_views(server: Running, service: Service, http: httpx.Client) -> None:
    _view_ms(http, f"/v1/ladders/{_ladder(service, 250, 2)}")
    for seats in (2, 4):
        for games in (10_000, 100_000):
            path = f"/v1/ladders/{_ladder(service, games + 250, seats)}"
            server.wait_until_idle()
            before = server.resident_mib(_WEB)
            with ThreadPoolExecutor(VIEWERS) as pool:
                slowest = max(pool.map(_view_ms, [http] * VIEWERS, [path] * VIEWERS))
            after = server.resident_mib(_WEB)
            print(
                f"  {VIEWERS} first views, {seats} seats, {games:,} games: {slowest:.0f} ms; "
                f"the web processes grow from {before:.0f} to {after:.0f} MiB",
                flush=True,
            )


def _next_views(service: Service, http: httpx.Client) -> None:
    ladder_id = _ladder(service, 30_000, 4)
    path, views, others = f"/v1/ladders/{ladder_id}", [], []
    _view_ms(http, path)
    with ThreadPoolExecutor(1) as pool, httpx.Client(base_url=http.base_url) as bystander:
        for _ in range(30):
            _add_games(service, ladder_id, 1)
            view = pool.submit(_view_ms, http, path)
            while not view.done():
                others.append(_view_ms(bystander, "/healthz"))
                time.sleep(0.005)
            views.append(view.result())
    print(
        f"  a view after one more game, 4 seats, 30,000 games: {median(views):.0f} ms; "
        f"other requests take at most {max(others):.0f} ms meanwhile",
        flush=True,
    )


def _many_ladders(service: Service) -> None:
    ids = [_ladder(service, 10_000, 2, ["heuristic", "expert"]) for _ in range(LADDERS)]

    def played() -> int:
        return sum(ladder["games_played"] for ladder in service.store.ladders.summaries(ids))

    for ladder_id in ids:
        resumed: Any = {"type": "changed", "terms": {"paused": False, "games_per_hour": 3600}}
        service.ladder_writer.update(ladder_id, lambda _, record=resumed: [record])
    time.sleep(10)  # the worker loads them
    before = played()
    time.sleep(SECONDS)
    print(
        f"  {LADDERS} ladders of 10,000 games, each paced at a game a second: "
        f"{played() - before:,} games of {LADDERS * SECONDS:,}"
    )


def main() -> None:
    with roost_serve(flags=("--workers", "1")) as server:
        service = service_of(server.data_dir)
        with httpx.Client(base_url=f"http://{HOST}:{server.port}", timeout=120) as http:
            _first_views(server, service, http)
            _next_views(service, http)
        _many_ladders(service)
