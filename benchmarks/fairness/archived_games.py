"""Filling the archive over HTTP."""

import asyncio

from benchmarks.fairness.heavy_callers import LADDER
from benchmarks.fairness.measuring import metric
from benchmarks.harness import Running
from benchmarks.http_client import new_player

_ADDRESS = "203.0.113.1"
_MORE_THAN_A_PAGE = 15
_AT_ONCE = 100  # half the limit on open games
_TABLE = {
    "game": "piou-piou",
    "seats": [{}, {"bot": "heuristic"}, {"bot": "heuristic"}],
    "options": {"bot_delay_ms": 0},
}


async def _wait_for_archive(server: Running, archive_after: int) -> None:
    await asyncio.sleep(archive_after + 1.5)  # a game is overdue only after a second
    while await metric(server, "roost_overdue_games", 'queue="archive"'):
        await asyncio.sleep(0.5)


async def archived_ladder(server: Running, archive_after: int) -> str:
    """Return the id of a paused ladder whose games are archived, and fill more than a page."""
    host = await new_player(server.port, _ADDRESS)
    terms = {**LADDER, "bots": ["random", "heuristic"]}
    ladder = await host.call("POST", "/v1/ladders", terms)
    path = f"/v1/ladders/{ladder['id']}"
    while (await host.call("GET", path))["games_played"] < _MORE_THAN_A_PAGE:
        await asyncio.sleep(0.1)
    await host.call("PATCH", path, {"paused": True})
    while (await host.call("GET", path))["playing"]:
        await asyncio.sleep(0.1)
    host.transport.close()
    await _wait_for_archive(server, archive_after)
    return str(ladder["id"])


async def archived_games(server: Running, count: int) -> tuple[str, list[str]]:
    """Return a new player's token, and the ids of `count` archived games in which it had a seat.

    The player resigns at once, and two house bots play the game to its end. The server needs
    `--archive-after 0`.
    """
    player, paths = await new_player(server.port, _ADDRESS), []

    async def wait_for_end(path: str) -> None:
        while not (await player.call("GET", path))["result"]:
            await asyncio.sleep(0.1)

    for number in range(count):
        if number >= _AT_ONCE:
            await wait_for_end(paths[number - _AT_ONCE])
        paths.append("/v1/games/" + (await player.call("POST", "/v1/games", _TABLE))["id"])
        await player.call("POST", f"{paths[-1]}/join")
        await player.call("POST", f"{paths[-1]}/commands", {"type": "resign"})
    for path in paths[-_AT_ONCE:]:
        await wait_for_end(path)
    player.transport.close()
    await _wait_for_archive(server, 0)
    return player.token, [path.rpartition("/")[2] for path in paths]
