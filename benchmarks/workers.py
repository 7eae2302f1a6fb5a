"""House-bot games through RQ and the log, and how late timeouts are played while `search` runs."""

import asyncio
import time
from statistics import median
from typing import Any

from benchmarks.harness import Figures, Running, percentile, report, roost_serve, run_load
from benchmarks.http_client import Player, new_player
from domain.games.registry import GAMES
from domain.log.timestamps import to_millis

BOT_GAMES, SEARCH_GAMES, CLOCKED_GAMES = 400, 40, 200


def bot_games_per_second(server: Running, games: int) -> Figures:
    """For each kind of game: create `games` tables of two bots, and wait until all have ended."""

    async def measure() -> Figures:
        host, rates = await new_player(server.port), {}
        for game in GAMES:
            began = time.perf_counter()
            for _ in range(games):
                await _create(host, game, [{"bot": "heuristic"}] * 2)
            await _wait_until_finished(host, game)
            rates[game] = games / (time.perf_counter() - began)
        host.transport.close()
        return rates

    return run_load(measure())


def timeout_lateness_ms(server: Running, games: int) -> Figures:
    """Let a player time out three times in each of `games` games, while `search` bots are busy."""

    async def measure() -> list[int]:
        host, paths = await new_player(server.port), []
        for _ in range(SEARCH_GAMES):
            await _create(host, "cluk-cluk", [{"bot": "search"}] * 4)
        for _ in range(games):
            paths.append(await _create(host, "piou-piou", [{}, {"bot": "random"}], move_seconds=1))
            await host.call("POST", f"{paths[-1]}/join", {})
        await _wait_until_finished(host, "piou-piou")
        if not (await host.call("GET", "/v1/games?status=running&player=search"))["games"]:
            raise RuntimeError("the search bots had finished before the last timeout")
        late = [ms for path in paths for ms in await _lateness_in_game(host, path)]
        host.transport.close()
        return late

    late = run_load(measure())
    return {
        "earliest": min(late),
        "median": median(late),
        "p99": percentile(late, 0.99),
        "latest": max(late),
    }


async def _create(host: Player, game: str, seats: list[Any], **options: Any) -> str:
    table = {"game": game, "seats": seats, "options": {"bot_delay_ms": 0, **options}}
    return f"/v1/games/{(await host.call('POST', '/v1/games', table))['id']}"


async def _wait_until_finished(host: Player, game: str) -> None:
    while (await host.call("GET", f"/v1/games?status=running&limit=1&game={game}"))["games"]:
        await asyncio.sleep(0.05)


async def _lateness_in_game(host: Player, path: str) -> list[int]:
    late = []
    for event in (await host.call("GET", f"{path}/events"))["events"]:
        if event["type"] == "awaited":
            deadline = event["data"]["deadline"]
        elif event["data"].get("by") == "timeout":
            late.append(to_millis(event["at"]) - to_millis(deadline))
    return late


def main() -> None:
    with roost_serve() as server:
        for game, rate in bot_games_per_second(server, BOT_GAMES).items():
            report(f"two `heuristic` bots, {game}, created and finished", rate, "games/s")
        for name, ms in timeout_lateness_ms(server, CLOCKED_GAMES).items():
            report(f"timeouts while `search` thinks: {name}", ms, "ms late")
