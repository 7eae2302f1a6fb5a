"""The loads of the fairness benchmark: what one caller can do within the default limits.

Each function prepares what it needs, and returns the coroutines that make the load.
"""

import asyncio
import gzip
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from itertools import combinations
from typing import Any

from benchmarks.harness import HOST, Running
from benchmarks.http_client import Match, new_player
from domain.ladders.records import Record
from roost.server.embedded import url_of
from service import bootstrap
from service.settings import Settings
from tests.support.long_games import stall

ADDRESS = "192.0.2.1"
LADDER = {"name": "Load", "game": "piou-piou", "players": 2, "games": 10_000}
_CONNECTIONS = 8

Load = list[Awaitable[None]]
HeavyCaller = Callable[[Running], Awaitable[Load]]


async def _repeat(port: int, request_line: str, body: bytes = b"", address: str = ADDRESS) -> None:
    """Send one request again and again. Read each answer to its end, and ignore what it says."""
    head = (
        f"{request_line} HTTP/1.1\r\nHost: {HOST}\r\nX-Forwarded-For: {address}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    while True:
        reader, writer = await asyncio.open_connection(HOST, port)
        with closing(writer), suppress(ConnectionError):
            writer.write(head.encode())
            for start in range(0, len(body), 1 << 20):
                writer.write(body[start : start + (1 << 20)])
                await writer.drain()
            writer.write_eof()
            is_refused = b" 429 " in await reader.readline()
            while await reader.read(1 << 20):
                pass
            await asyncio.sleep(1 if is_refused else 0)


def _readers(server: Running, path: str) -> Load:
    return [_repeat(server.port, f"GET {path}") for _ in range(_CONNECTIONS)]


def _service(server: Running) -> bootstrap.Service:
    return bootstrap.connect(Settings(url_of(server.data_dir)))


def _append(service: bootstrap.Service, ladder_id: str, records: list[Record]) -> None:
    service.ladder_writer.append(ladder_id, lambda _: records, [])


async def long_bodies(server: Running) -> Load:
    return [_repeat(server.port, "POST /v1/games", bytes(16 << 20)) for _ in range(4)]


def long_game(path: str) -> HeavyCaller:
    """Read `path`, in which `{game}` stands for a finished game of 10,000 turns."""

    async def prepare(server: Running) -> Load:
        match = await Match([await new_player(server.port, ADDRESS) for _ in "ab"]).open(10_000)
        service = _service(server)
        with closing(service.store):
            stall(service, match.latest["id"], 10_000)
        return _readers(server, path.format(game=match.path))

    return prepare


def large_ladder(path: str) -> HeavyCaller:
    """Read `path`, in which `{ladder}` stands for 100 entrants who have all met once."""

    async def prepare(server: Running) -> Load:
        host = await new_player(server.port, ADDRESS)
        ladder = await host.call("POST", "/v1/ladders", {**LADDER, "paused": True})
        names, service = [f"entrant number {number}" for number in range(100)], _service(server)
        records: list[Record] = [{"type": "entered", "name": name} for name in names]
        for number, seats in enumerate(combinations(names, 2)):
            game, ranks = service.store.clock.new_id(), [1, 2] if number % 3 else [2, 1]
            records.append({"type": "paired", "game": game, "seats": list(seats)})
            records.append({"type": "rated", "game": game, "ranks": ranks, "left": []})
        with closing(service.store):
            for start in range(0, len(records), 1000):
                _append(service, ladder["id"], records[start : start + 1000])
        return _readers(server, path.format(ladder=f"/v1/ladders/{ladder['id']}"))

    return prepare


async def _create(port: int, path: str, body: Any, times: int) -> None:
    player = await new_player(port, ADDRESS)
    for _ in range(times):
        await player.call("POST", path, body)


async def exhibitions(server: Running) -> Load:
    table = {"game": "piou-piou", "seats": [{"bot": "search"}] * 2, "options": {"bot_delay_ms": 0}}
    return [_create(server.port, "/v1/games", table, 200)]


async def search_ladders(server: Running) -> Load:
    return [_create(server.port, "/v1/ladders", {**LADDER, "bots": ["search", "heuristic"]}, 5)]


async def stopped_ladders(server: Running) -> Load:
    async def create_and_stop(address: str) -> None:
        terms = {**LADDER, "bots": ["random", "heuristic"]}
        for _ in range(2):
            player = await new_player(server.port, address)
            ladder = await player.call("POST", "/v1/ladders", terms)
            await player.call("DELETE", f"/v1/ladders/{ladder['id']}")

    return [create_and_stop(f"192.0.2.{number}") for number in range(5)]


async def packed_uploads(server: Running) -> Load:
    body = gzip.compress(b"[" + b"[]," * (5 << 20) + b"0]")
    return [
        _repeat(server.port, "POST /v1/replays/verify", body, f"192.0.2.{n}") for n in range(60)
    ]


async def _without_pause(act: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await act()
        except RuntimeError as refusal:
            if "rate_limited" not in str(refusal):
                raise
            await asyncio.sleep(1)


async def endless_play(server: Running) -> Load:
    match = await Match([await new_player(server.port, ADDRESS) for _ in "ab"]).open(10_000)
    return [_without_pause(match.move)]


async def endless_cancelling(server: Running) -> Load:
    player = await new_player(server.port, ADDRESS)

    async def create_and_cancel() -> None:
        game = await player.call("POST", "/v1/games", {"game": "piou-piou", "seats": [{}, {}]})
        await player.call("DELETE", f"/v1/games/{game['id']}")

    return [_without_pause(create_and_cancel)]
