"""The bystanders of the fairness benchmark: ordinary users, whose work is counted and timed."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks.fairness.heavy_callers import LADDER
from benchmarks.harness import Running
from benchmarks.http_client import Match, Player, despite_limits, new_player

ADDRESS = "198.51.100.1"
_THINKING_SECONDS = 0.1
MOVE_SECONDS = 5


@dataclass
class Tally:
    """What bystanders got done, and how long each of their requests took."""

    done: int = 0
    waits_ms: list[float] = field(default_factory=list)
    timed_out: int = 0
    refused: int = 0

    def waited_since(self, began: float) -> None:
        seconds = time.perf_counter() - began
        self.waits_ms.append(seconds * 1000)
        self.timed_out += seconds > MOVE_SECONDS


Bystanders = Callable[[Running, float], Awaitable[Tally]]


async def open_tables(server: Running, address: str) -> list[Match]:
    return [
        await Match([await new_player(server.port, address) for _ in "ab"]).open(1000)
        for _ in range(8)
    ]


async def play(matches: list[Match], seconds: float) -> Tally:
    """Play at each table, thinking for a moment before each move. A 429 is waited out."""
    tally, end = Tally(), time.monotonic() + seconds

    async def play_one(number: int, match: Match) -> None:
        await asyncio.sleep(number * _THINKING_SECONDS / len(matches))
        while time.monotonic() < end:
            began = time.perf_counter()
            tally.refused += await despite_limits(match.move)
            tally.waited_since(began)
            tally.done += 1
            await asyncio.sleep(_THINKING_SECONDS)

    await asyncio.gather(*(play_one(number, match) for number, match in enumerate(matches)))
    return tally


async def players(server: Running, seconds: float) -> Tally:
    """Eight tables of two players."""
    return await play(await open_tables(server, ADDRESS), seconds)


async def person_against_search(server: Running, seconds: float) -> Tally:
    """One player, who waits for `search` to reply. A wait is for one of its moves."""
    tally, player = Tally(), await new_player(server.port, ADDRESS)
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
    tally, player = Tally(), await new_player(server.port, ADDRESS)
    terms = {**LADDER, "bots": ["random", "heuristic"]}
    path = "/v1/ladders/" + (await player.call("POST", "/v1/ladders", terms))["id"]
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.25)
        began = time.perf_counter()
        tally.done = (await player.call("GET", path))["games_played"]
        tally.waited_since(began)
    await player.call("DELETE", path)
    return tally
