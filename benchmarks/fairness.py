"""What bystanders notice of one heavy caller, with the default limits.

Each row starts a server, and measures the bystanders alone and then beside the load. Callers get
their addresses from X-Forwarded-For. The target is 70% of the quiet rate, a p99 under 250 ms, and
no wait that a clock of 5 s would have ended.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks import heavy_callers as heavy
from benchmarks.harness import HOST, Running, percentile, roost_serve, run_load
from benchmarks.http_client import Match, Player, new_player

QUIET_SECONDS, LOADED_SECONDS = 2, 5
_ADDRESS = "198.51.100.1"
_THINKING_SECONDS = 0.1
_MOVE_SECONDS = 5


@dataclass
class Tally:
    """What bystanders got done, and how long each of their requests took."""

    done: int = 0
    waits_ms: list[float] = field(default_factory=list)
    timed_out: int = 0

    def waited_since(self, began: float) -> None:
        seconds = time.perf_counter() - began
        self.waits_ms.append(seconds * 1000)
        self.timed_out += seconds > _MOVE_SECONDS


Bystanders = Callable[[Running, float], Awaitable[Tally]]


async def players(server: Running, seconds: float) -> Tally:
    """Eight tables of two players, who think for a moment before each move."""
    tally = Tally()
    matches = [
        await Match([await new_player(server.port, _ADDRESS) for _ in "ab"]).open(1000)
        for _ in range(8)
    ]
    end = time.monotonic() + seconds

    async def play(number: int, match: Match) -> None:
        await asyncio.sleep(number * _THINKING_SECONDS / len(matches))
        while time.monotonic() < end:
            began = time.perf_counter()
            await match.move()
            tally.waited_since(began)
            tally.done += 1
            await asyncio.sleep(_THINKING_SECONDS)

    await asyncio.gather(*(play(number, match) for number, match in enumerate(matches)))
    return tally


async def person_against_search(server: Running, seconds: float) -> Tally:
    """One player, who waits for `search` to reply. A wait is for one of its moves."""
    tally, player = Tally(), await new_player(server.port, _ADDRESS)
    shown, end = await _sit_down(player), time.monotonic() + seconds
    while time.monotonic() < end:
        path, began = f"/v1/games/{shown['id']}", time.perf_counter()
        if shown["result"]:
            shown = await _sit_down(player)
        elif shown["legal"]:
            await asyncio.sleep(_THINKING_SECONDS * 3)
            shown = await player.call("POST", f"{path}/commands", shown["default_move"])
        else:
            shown = await player.call("GET", f"{path}?after={shown['seq']}&wait=30")
            tally.waited_since(began)
            tally.done += 1
    return tally


async def _sit_down(player: Player) -> dict[str, Any]:
    table = {"game": "piou-piou", "seats": [{}, {"bot": "search"}], "options": {"bot_delay_ms": 0}}
    game = await player.call("POST", "/v1/games", table)
    return dict(await player.call("POST", f"/v1/games/{game['id']}/join"))


async def ladder_author(server: Running, seconds: float) -> Tally:
    """One ladder of quick house bots, whose games are counted. A wait is for its standings."""
    tally, player = Tally(), await new_player(server.port, _ADDRESS)
    terms = {**heavy.LADDER, "bots": ["random", "heuristic"]}
    path = "/v1/ladders/" + (await player.call("POST", "/v1/ladders", terms))["id"]
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.25)
        began = time.perf_counter()
        tally.done = (await player.call("GET", path))["games_played"]
        tally.waited_since(began)
    await player.call("DELETE", path)
    return tally


ROWS: list[tuple[str, heavy.HeavyCaller, Bystanders]] = [
    ("16 MiB bodies with no token", heavy.long_bodies, players),
    ("a long game's stream", heavy.long_game("{game}/stream"), players),
    ("?at=30000", heavy.long_game("{game}?at=30000"), players),
    ("the export of a long game", heavy.long_game("/v1/replays"), players),
    ("a ladder of 100 entrants", heavy.large_ladder("{ladder}"), players),
    ("200 search exhibitions", heavy.exhibitions, person_against_search),
    ("five search ladders", heavy.search_ladders, ladder_author),
    ("ten ladders made and stopped", heavy.stopped_ladders, person_against_search),
    ("gzip uploads from 60 addresses", heavy.packed_uploads, players),
    ("playing without pause", heavy.endless_play, players),
    ("cancelling without pause", heavy.endless_cancelling, players),
]


async def measure(server: Running, name: str, caller: heavy.HeavyCaller, who: Bystanders) -> None:
    await person_against_search(server, 1)  # until the workers have started
    load = await caller(server)
    quiet = await who(server, QUIET_SECONDS)
    tasks = [asyncio.ensure_future(each) for each in load]
    await asyncio.sleep(0.5)
    loaded = await who(server, LOADED_SECONDS)
    memory = max(each.memory_info().rss for each in server.processes("roost.server.web")) >> 20
    for task in tasks:
        if not task.cancel():
            task.result()  # a load that has failed proves nothing
    rate, quiet_rate = loaded.done / LOADED_SECONDS, quiet.done / QUIET_SECONDS
    kept, p99 = rate / quiet_rate if quiet_rate else 0, percentile(loaded.waits_ms, 0.99)
    verdict = "" if kept >= 0.7 and p99 < 250 and not loaded.timed_out else "   MISSES THE TARGET"
    print(
        f"  {name:31} {rate:5.1f} of {quiet_rate:5.1f} a second ({kept:4.0%})   p99 {p99:4.0f} ms"
        f"   over {_MOVE_SECONDS} s: {loaded.timed_out}   web process {memory} MiB{verdict}",
        flush=True,
    )


def main() -> None:
    for row in ROWS:
        with roost_serve(flags=["--trusted-proxies", HOST], limits=True) as server:
            run_load(measure(server, *row))
