"""The rows in which the heavy caller and the bystanders have different addresses.

The bystanders are eight tables of players who think for 0.1 s, a person who plays `search`, or the
author of a ladder. They are measured for 2 s alone, and for 5 s beside the load. So the rows with a
person rest on about a dozen moves each.
"""

import asyncio

from benchmarks.fairness.bystanders import MOVE_SECONDS, Bystanders, person_against_search
from benchmarks.fairness.heavy_callers import HeavyCaller
from benchmarks.fairness.measuring import WEB, beside, report, serve
from benchmarks.harness import Running, percentile, run_load

QUIET_SECONDS, LOADED_SECONDS = 2, 5


async def _measure(server: Running, title: str, caller: HeavyCaller, who: Bystanders) -> None:
    await person_against_search(server, 1)  # until the workers have started
    load = await caller(server)
    quiet = await who(server, QUIET_SECONDS)
    async with beside(load):
        await asyncio.sleep(0.5)
        loaded = await who(server, LOADED_SECONDS)
        memory = max(each.memory_info().rss for each in server.processes(WEB)) >> 20
    p99 = percentile(loaded.waits_ms, 0.99)
    details = (
        f"p99 {p99:4.0f} ms   over {MOVE_SECONDS} s: {loaded.timed_out}   web process {memory} MiB"
    )
    is_sound = p99 < 250 and not loaded.timed_out and not loaded.refused
    report(title, loaded.done / LOADED_SECONDS, quiet.done / QUIET_SECONDS, details, is_sound)


def run(title: str, caller: HeavyCaller, who: Bystanders) -> None:
    with serve() as server:
        run_load(_measure(server, title, caller, who))
