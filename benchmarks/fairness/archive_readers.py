"""The rows in which one caller reads archived games without pause.

Half the bystanders share its address, as in a classroom, and half have another. A caller can use up
its address's request limit, and then the first half are refused too, whatever the fair share does.
So each line counts its 429s, and only the second line shows the fair share if the first has any.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from statistics import median
from typing import Any

from benchmarks.fairness import bystanders, heavy_callers
from benchmarks.fairness.archived_games import archived_games
from benchmarks.fairness.measuring import WEB, report, serve
from benchmarks.harness import Running, percentile, run_load
from benchmarks.http_client import Player, Refused, new_visitor
from roost.machine import cores

ALONE_SECONDS, QUIET_SECONDS, LOADED_SECONDS = 2, 3, 12

_LARGEST_SHARE = 0.3  # half as much again as the default `--limit-costly-percent`
_ADDRESSES = {"the same address": heavy_callers.ADDRESS, "another address": bystanders.ADDRESS}

Request = Callable[[Player], "asyncio.Future[Any]"]


@dataclass
class _Answers:
    """How long the heavy caller waited for each success, and how often it got 429."""

    waits_ms: list[float] = field(default_factory=list)
    refused: int = 0

    def __str__(self) -> str:
        wait = f" in a median of {median(self.waits_ms):,.0f} ms" if self.waits_ms else ""
        return f"{len(self.waits_ms):,} answers{wait}, {self.refused} refused"

    async def collect(self, connection: Player, request: Request, seconds: float) -> None:
        """Repeat a request. After a 429, wait for a second, whatever the server asks for."""
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            try:
                await request(connection)
                self.waits_ms.append((time.monotonic() - began) * 1000)
            except Refused as refusal:
                if refusal.status != 429:
                    raise
                self.refused += 1
                await asyncio.sleep(1)


class _Meter:
    """The processor time that the web processes have used since this was made."""

    def __init__(self, server: Running) -> None:
        self._server, self._used, self._began = server, server.cpu_seconds(WEB), time.monotonic()

    def seconds(self) -> float:
        return self._server.cpu_seconds(WEB) - self._used

    def share(self) -> float:
        return self.seconds() / (time.monotonic() - self._began) / cores()


async def _measure(
    server: Running, title: str, token: str, connections: int, request: Request
) -> None:
    groups = [await bystanders.open_tables(server, address) for address in _ADDRESSES.values()]

    async def play(seconds: float) -> list[bystanders.Tally]:
        return await asyncio.gather(*(bystanders.play(tables, seconds) for tables in groups))

    async def read(answers: _Answers, count: int, seconds: float) -> None:
        address = heavy_callers.ADDRESS
        opened = [await new_visitor(server.port, address, token) for _ in range(count)]
        await asyncio.gather(*(answers.collect(each, request, seconds) for each in opened))

    meter = _Meter(server)
    quiet = await play(QUIET_SECONDS)
    quiet_share = meter.share()
    answers, alone = _Answers(), _Answers()
    reading = asyncio.ensure_future(read(answers, connections, LOADED_SECONDS))
    meter = _Meter(server)
    loaded = await play(LOADED_SECONDS)
    share = meter.share() - quiet_share
    await reading
    meter = _Meter(server)
    await read(alone, 1, ALONE_SECONDS)
    cpu_ms = meter.seconds() * 1000 / max(len(alone.waits_ms), 1)

    print(f"  {title}")
    for name, before, tally in zip(_ADDRESSES, quiet, loaded, strict=True):
        details = (
            f"p99 {percentile(tally.waits_ms, 0.99):4.0f} ms"
            f"   over {bystanders.MOVE_SECONDS} s: {tally.timed_out}   429s: {tally.refused}"
        )
        rates = tally.done / LOADED_SECONDS, before.done / QUIET_SECONDS
        report(f"  {name}", *rates, details, not tally.timed_out)
    verdict = "   NOT HELD TO ITS SHARE" if share > _LARGEST_SHARE else ""
    print(f"    the caller: {answers}; {share:.0%} of the web processes' time{verdict}")
    print(f"    then alone, on one connection: {alone}; {cpu_ms:,.1f} ms CPU an answer", flush=True)


async def _snapshots(server: Running) -> None:
    token, ids = await archived_games(server, 100)
    paths = cycle(f"/v1/games/{each}" for each in ids)
    title = "snapshots of 100 archived games, on 32 connections"
    await _measure(server, title, token, 32, lambda caller: caller.call("GET", next(paths)))


async def _following(server: Running) -> None:
    token, ids = await archived_games(server, 500)
    batch = {"following": dict.fromkeys(ids)}
    title = "500 archived games followed in each batch, on 8 connections"
    await _measure(
        server, title, token, 8, lambda caller: caller.call("POST", "/v1/commands", batch)
    )


def snapshots() -> None:
    with serve("--archive-after", "0") as server:
        run_load(_snapshots(server))


def following() -> None:
    with serve("--archive-after", "0") as server:
        run_load(_following(server))
