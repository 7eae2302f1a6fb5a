"""House-bot games through RQ and the log, and how late timeouts land while `search` thinks."""

import asyncio
import time
from typing import Any

from benchmarks.harness import Running, percentile, report, roost_serve
from benchmarks.wire import Player, new_player
from domain.games.registry import GAMES
from domain.log.timestamps import to_millis

BOT_GAMES, THINKING_GAMES, CLOCKED_GAMES = 400, 40, 200


async def _create(host: Player, game: str, seats: list[Any], **options: Any) -> str:
    table = {"game": game, "seats": seats, "options": {"bot_delay_ms": 0, **options}}
    return f"/v1/games/{(await host.call('POST', '/v1/games', table))['id']}"


async def _until_none_runs(host: Player, query: str) -> None:
    while (await host.call("GET", f"/v1/games?status=running&limit=1&{query}"))["games"]:
        await asyncio.sleep(0.1)


async def _measure(server: Running) -> None:
    host = await new_player(server.port)
    for game in GAMES:
        began = time.perf_counter()
        for _ in range(BOT_GAMES):
            await _create(host, game, [{"bot": "heuristic"}] * 2)
        await _until_none_runs(host, f"game={game}")
        rate = BOT_GAMES / (time.perf_counter() - began)
        report(f"two `heuristic` bots, {game}, created and finished", rate, "games/s")
    for _ in range(THINKING_GAMES):
        await _create(host, "cluk-cluk", [{"bot": "search"}] * 4)
    clocked = []
    for _ in range(CLOCKED_GAMES):
        clocked.append(await _create(host, "piou-piou", [{}, {"bot": "random"}], move_seconds=1))
        await host.call("POST", f"{clocked[-1]}/join", {})
    await _until_none_runs(host, "game=piou-piou")
    if not (await host.call("GET", "/v1/games?status=running&player=search"))["games"]:
        raise RuntimeError("the search bots had finished before the last timeout")
    late = []
    for path in clocked:
        for event in (await host.call("GET", f"{path}/events"))["events"]:
            if event["type"] == "awaited":
                deadline = event["data"]["deadline"]
            elif event["data"].get("by") == "timeout":
                late.append(to_millis(event["at"]) - to_millis(deadline))
    for name, figure in (
        ("earliest", min(late)),
        ("p99", percentile(late, 0.99)),
        ("latest", max(late)),
    ):
        report(f"{len(late)} timeouts while `search` thinks: {name}", figure, "ms late")


def main() -> None:
    with roost_serve() as server:
        asyncio.run(asyncio.wait_for(_measure(server), 300))
