"""Many spectators: memory, and the time from sending a move to each spectator having it.

The peer is a bare gevent server that pushes a fixed message, with no store. Memory is the sum of
the web processes' resident sizes.
"""

import asyncio
import resource
import sys
import time
from functools import partial
from typing import Any

from benchmarks.harness import Running, percentile, report, roost_serve, run_load, running
from benchmarks.http_client import Match, Player, Spectator, connect, new_player

SECONDS = 12
_CONNECTIONS = 20


class BareMatch(Match):
    """A match on the server in bare_stream.py."""

    async def open(self, turns: int) -> Match:
        self.path, self.latest = f"/{id(self)}", {"seq": 1}
        return self

    async def move(self) -> None:
        self.latest = await self.players[0].call("POST", f"{self.path}/move")


async def _watch(
    server: Running, bare: bool, games: int, spectators: int, rate: int
) -> tuple[float, float]:
    """Play `rate` moves a second. Return the memory in MiB and the p99 delivery time in ms."""

    async def player() -> Any:
        return await (connect(server.port, Player()) if bare else new_player(server.port))

    pairs = [[await player(), await player()] for _ in range(min(games, _CONNECTIONS))]
    kind = BareMatch if bare else Match
    matches = [await kind(pairs[n % len(pairs)]).open(1000) for n in range(games)]
    arrivals: list[tuple[int, int, float]] = []
    audience = []
    for n in range(spectators):
        on_events = partial(lambda *arrival: arrivals.append(arrival), n % games)
        audience.append(await connect(server.port, Spectator(matches[n % games].path, on_events)))
        await audience[-1].reach(1)
        if n % 500 == 0:  # keeps the players' connections from going idle
            await asyncio.gather(
                *(p.call("GET", matches[0].path) for pair in pairs for p in pair if not bare)
            )
    await asyncio.sleep(1)
    arrivals.clear()
    sent: dict[tuple[int, int], float] = {}
    began = time.perf_counter()

    async def play(lane: int) -> None:
        for n in range(lane, rate * SECONDS, len(pairs)):
            await asyncio.sleep(began + n / rate - time.perf_counter())
            at, match = time.perf_counter(), matches[n % games]
            await match.move()
            sent[n % games, match.latest["seq"]] = at

    await asyncio.gather(*map(play, range(len(pairs))))
    for n, spectator in enumerate(audience):
        await spectator.reach(matches[n % games].latest["seq"])
    delays = [(at - sent[game, seq]) * 1000 for game, seq, at in arrivals if (game, seq) in sent]
    memory = server.resident_mib("" if bare else "roost.server.web")
    for connection in [*audience, *(p for pair in pairs for p in pair)]:
        connection.transport.close()
    return memory, percentile(delays, 0.99)


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000) if most > 0 else 10_000, most))
    for load in ((500, 5000, 100), (1, 2000, 2)):
        with roost_serve() as server:
            ours = run_load(_watch(server, False, *load))
        with running([sys.executable, "-m", "benchmarks.bare_stream", "{port}"]) as server:
            theirs = run_load(_watch(server, True, *load))
        work = "{1:,} spectators, {0} games, {2} moves/s".format(*load)
        for unit, figure, peer in zip(("MiB", "ms p99"), ours, theirs, strict=True):
            report(work, figure, unit, "bare gevent", round(peer, 1))
