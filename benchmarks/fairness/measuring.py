"""What every row of the fairness benchmark shares: its server, its load and its verdict."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterable
from contextlib import AbstractContextManager, asynccontextmanager

import httpx

from benchmarks.harness import HOST, Running, roost_serve

WEB = "roost.server.web"
_LEAST_SHARE = 0.7


def serve(*flags: str) -> AbstractContextManager[Running]:
    return roost_serve(flags=["--trusted-proxies", HOST, *flags], limits=True)


@asynccontextmanager
async def beside(load: Iterable[Awaitable[None]]) -> AsyncIterator[None]:
    """Run a load during the block. Raise its error if it fails, as it then proves nothing."""
    tasks = [asyncio.ensure_future(each) for each in load]
    try:
        yield
    finally:
        ended = [task for task in tasks if not task.cancel()]
    for task in ended:
        task.result()


async def metric(server: Running, name: str, label: str = "") -> float:
    """Add up the samples in /metrics that have this name, and a label such as `status="429"`."""
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
        answer = await client.get(f"http://{HOST}:{server.port}/metrics")
    samples = (line.rpartition(" ") for line in answer.raise_for_status().text.splitlines())
    named = [(key, value) for key, _, value in samples if key.split("{")[0] == name]
    if not named:
        raise LookupError(f"/metrics has no {name}")
    return sum(float(value) for key, value in named if label in key)


def report(title: str, rate: float, quiet_rate: float, details: str, is_sound: bool) -> None:
    """Print the bystanders' rate. `is_sound` says whether they met the other targets."""
    kept = rate / quiet_rate if quiet_rate else 0
    verdict = "" if kept >= _LEAST_SHARE and is_sound else "   MISSES THE TARGET"
    print(
        f"  {title:31} {rate:5.1f} of {quiet_rate:5.1f} a second ({kept:4.0%})"
        f"   {details}{verdict}",
        flush=True,
    )
