"""The rows in which bots play a ladder while 30 people watch, all from one address.

The bystanders are the bots, and their rate is of moves and joins. They are starters on a 15 s
clock, and the watchers make the requests of the ladder's page. Only the ladder's host, who
reads the results, has another address. The quiet rate is the higher of those before and after the
load, as a large ladder starts slowly, and benched bots are missing at the end.
"""

import asyncio
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from benchmarks.fairness.archived_games import archived_ladder
from benchmarks.fairness.ladder_bots import Bots, running_bots
from benchmarks.fairness.ladder_page import POLL_SECONDS, Audience
from benchmarks.fairness.measuring import beside, metric, report, serve
from benchmarks.harness import Running, run_load
from benchmarks.http_client import new_player, new_visitor
from tests.support import postgres
from tests.support.nodes import frozen

WATCHERS = 30
WARM_UP_SECONDS, QUIET_SECONDS, LOADED_SECONDS = 8, 8, 45

_HOST_ADDRESS = "203.0.113.2"
_ARCHIVE_AFTER = 3
_TIMEOUTS = "roost_timeout_lateness_seconds_count"
_LADDER = {
    "name": "Class",
    "game": "piou-piou",
    "players": 2,
    "unlimited": True,
    "move_seconds": 15,
    "paused": True,
}


async def _rate(bots: Bots, seconds: float) -> float:
    before, began = bots.commands(), time.monotonic()
    await asyncio.sleep(seconds)
    return (bots.commands() - before) / (time.monotonic() - began)


async def _measure(
    server: Running,
    title: str,
    count: int,
    fault: Callable[[], AbstractContextManager[None]] = nullcontext,
    watched_id: str = "",
) -> None:
    """Measure `count` bots alone, and then beside the watchers and during the `fault`.

    The watchers have the page of the ladder `watched_id`, or else of the one that the bots play.
    """
    token = (await new_player(server.port, _HOST_ADDRESS)).token

    async def as_host(method: str, path: str, body: Any = None) -> Any:
        host = await new_visitor(server.port, _HOST_ADDRESS, token)
        try:
            return await host.call(method, path, body)
        finally:
            host.transport.close()

    ladder_id = (await as_host("POST", "/v1/ladders", _LADDER))["id"]
    path, audience = f"/v1/ladders/{ladder_id}", Audience(server.port, watched_id or ladder_id)
    with running_bots(count, server.port, ladder_id) as bots:
        while len((await as_host("GET", path))["standings"]) < count:
            if bots.exited():
                raise RuntimeError(bots.output())
            await asyncio.sleep(0.5)
        await as_host("PATCH", path, {"paused": False})
        await asyncio.sleep(WARM_UP_SECONDS)
        quiet_rate = await _rate(bots, QUIET_SECONDS)
        early_timeouts = await metric(server, _TIMEOUTS)
        async with beside(audience.watchers(WATCHERS)):
            await asyncio.sleep(POLL_SECONDS)  # until all have opened the page
            with fault():
                rate = await _rate(bots, LOADED_SECONDS)
        quiet_rate = max(quiet_rate, await _rate(bots, QUIET_SECONDS))
        timeouts = await metric(server, _TIMEOUTS)
        refused = await metric(server, "roost_requests_total", 'status="429"')
        standings, exited = (await as_host("GET", path))["standings"], bots.exited()
        if exited:
            print(bots.output())
    benched = sum(row["status"] == "benched" for row in standings)
    forfeits = sum(row["forfeits"] for row in standings)
    details = f"timeouts: {timeouts:.0f}   forfeits: {forfeits}   benched: {benched}"
    report(title, rate, quiet_rate, details, not (timeouts or forfeits or benched or exited))
    print(
        f"    timeouts before the watchers came: {early_timeouts:.0f}; bots that exited: {exited}"
    )
    print(f"    the page: {audience}; 429s to anyone: {refused:.0f}", flush=True)


@contextmanager
def _freezing(database: postgres.Postgres) -> Iterator[None]:
    """Stop the parent first, so that it starts no process after its children have been listed."""
    with frozen(database.process.pid), frozen(*database.children()):
        yield


def watched_ladder() -> None:
    with serve() as server:
        run_load(_measure(server, "30 bots, 30 watchers", 30))


def frozen_archive() -> None:
    """Freeze the archive while the watchers have the page of an earlier ladder.

    The bots' own ladder would soon have a page of games in Redis, and need no archive.
    """
    title = "4 bots, PostgreSQL frozen"
    if not postgres.programs():
        print(f"  {title:31} not measured: PostgreSQL is not installed")
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres.Postgres(Path(folder, "log")) as database,
        serve("--archive-url", database.url(), "--archive-after", str(_ARCHIVE_AFTER)) as server,
    ):
        earlier = run_load(archived_ladder(server, _ARCHIVE_AFTER))
        run_load(_measure(server, title, 4, lambda: _freezing(database), earlier))
