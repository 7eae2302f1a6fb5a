"""How time and memory grow with a longer game, a fuller store and a longer audit.

A request's time is the median of 100 or 300, with the two sizes measured in turn.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks import stored_games
from benchmarks.harness import Running, report, roost_serve, run_load
from benchmarks.http_client import Match, new_player
from benchmarks.stored_games import service_of
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.table.creation import created_event
from domain.table.referee import Referee
from roost.evidence.verifier.log import audit
from service.games.planner import plan
from service.storage.game_log import Secrets

Request = Callable[[], Awaitable[Any]]


async def _compare(work: str, large: Request, small: Request, smaller: str, times: int) -> None:
    """Time two requests in turn, so that a drift in the machine's speed affects both alike."""
    taken: tuple[list[float], list[float]] = [], []
    for _ in range(times):
        for request, durations in zip((large, small), taken, strict=True):
            began = time.perf_counter()
            await request()
            durations.append((time.perf_counter() - began) * 1000)
    report(work, median(taken[0]), "ms", smaller, round(median(taken[1]), 2))


async def _match(server: Running, turns: int = 0) -> Match:
    match = await Match([await new_player(server.port) for _ in "ab"]).open(10_000)
    for _ in range(turns):
        await match.move()
    return match


def _fill(server: Running, games: int) -> list[str]:
    """Store short finished games among 500 players, and return their ids."""
    service, ids, seed = service_of(server.data_dir), [], bytes(32)
    clock = service.store.clock
    for n in range(games):
        names = [f"player {(n + seat) % 500}" for seat in range(2)]
        places: list[Place] = [{"kind": "reserved", "name": name} for name in names]
        ids.append(clock.new_id())
        created = created_event(ids[-1], GAMES["piou-piou"], places, {}, seed, clock.now())
        referee = Referee.for_new_game(created, seed)
        for name in names:
            referee.join(name)
        referee.resign(0)
        schedule = plan(referee.table)
        service.store.games.create(referee.events, referee.table, Secrets(seed, None), schedule)
    return ids


async def _requests(large: Running, small: Running) -> None:
    late, early = await _match(small, 950), await _match(small, 50)
    await _compare("a move near turn 1,000", late.move, early.move, "turn 100", 100)
    matches = await _match(large), await _match(small)
    await _compare("a move, 50,000 games stored", matches[0].move, matches[1].move, "5,000", 300)
    for path in ("/v1/games", "/v1/me"):
        one, other = (partial(match.players[0].call, "GET", path) for match in matches)
        await _compare(f"GET {path}, 50,000 games stored", one, other, "5,000", 100)


async def _memory(server: Running, ids: list[str]) -> None:
    readers = [await new_player(server.port) for _ in range(10)]
    sizes = []
    for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
        for n in range(0, len(half), len(readers)):
            batch = zip(readers, half[n : n + len(readers)], strict=False)
            await asyncio.gather(*(r.call("GET", f"/v1/games/{game}") for r, game in batch))
        sizes.append(server.resident_mib("roost.server.web"))
    report("web processes after reading 50,000 games", sizes[1], "MiB", "25,000", round(sizes[0]))


def _audits(server: Running) -> None:
    service, costs = service_of(server.data_dir), []
    for turns in (10_000, 1000):
        log = stored_games.play(service, "stall", Random(1), turns)
        events, began = log.events(0, log.table.seq), time.perf_counter()
        if problems := audit(events):
            raise RuntimeError(problems)
        costs.append((time.perf_counter() - began) * 1e6 / len(events))
    report("an audit of 10,000 turns", costs[0], "µs an event", "1,000", round(costs[1], 1))


def main() -> None:
    with ExitStack() as stack:
        large, small = (stack.enter_context(roost_serve()) for _ in range(2))
        ids = _fill(large, 50_000)
        _fill(small, 5000)
        run_load(_requests(large, small))
        run_load(_memory(large, ids))
        _audits(small)
