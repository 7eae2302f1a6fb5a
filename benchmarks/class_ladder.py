"""30 `roost bot` processes play 870 games before 30 watchers, beside release 1.1.0.

Each side runs its own server and its own bots. The time is from the first game to the last.
"""

import asyncio
import time

from benchmarks.compare import checkout_of
from benchmarks.fairness.ladder_bots import running_bots
from benchmarks.fairness.ladder_page import Audience
from benchmarks.harness import (
    HOST,
    THIS_CHECKOUT,
    Checkout,
    Figures,
    interleave,
    report_rounds,
    roost_serve,
)
from roost.client import Client

RELEASE, STUDENTS, GAME_COUNT = "20be72e", 30, 870


async def _watch_until_over(host: Client, port: int, ladder_id: str) -> None:
    watchers = [*map(asyncio.ensure_future, Audience(port, ladder_id).watchers(STUDENTS))]
    while (await asyncio.to_thread(lambda: next(host.my_ladders())))["status"] == "running":
        await asyncio.sleep(0.5)
    for watcher in watchers:
        watcher.cancel()
    await asyncio.wait(watchers)


def one_class(checkout: Checkout) -> Figures:
    with (
        roost_serve(checkout, limits=True) as server,
        Client(f"http://{HOST}:{server.port}") as host,
    ):
        host.register("teacher")
        terms = {"schedule": "round_robin", "games": GAME_COUNT, "starts_at": "2001-01-01T00:00Z"}
        ladder_id = host.create_ladder("Class", "piou-piou", 2, paused=True, **terms)["id"]
        with running_bots(STUDENTS, server.port, ladder_id, checkout):
            while len(host.ladder(ladder_id)["standings"]) < STUDENTS:
                time.sleep(0.5)
            began, used = time.perf_counter(), server.cpu_seconds()
            host.edit_ladder(ladder_id, paused=False)
            asyncio.run(_watch_until_over(host, server.port, ladder_id))
            seconds, used = time.perf_counter() - began, server.cpu_seconds() - used
    return {"rate": GAME_COUNT / seconds, "server": 1000 * used / GAME_COUNT}


def main(other: str = RELEASE) -> None:
    with checkout_of(other) as release:
        rounds = interleave(one_class, THIS_CHECKOUT, release, 0, warm_up=False)
    report_rounds("the whole ladder", rounds, "rate", "games/s", "release")
    report_rounds("the server", rounds, "server", "ms CPU a game", "release")
