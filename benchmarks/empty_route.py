"""A Flask route that does nothing, behind Roost's own web server: the limit for single moves."""

import asyncio
import os
import sys
import time
from contextlib import AbstractContextManager

from benchmarks.harness import THIS_CHECKOUT, Figures, Running, running
from benchmarks.http_client import Player, new_visitor

_PATH = f"/v1/games/{'0' * 24}/commands"
_MOVE = {"type": "discard", "card": "rooster", "step": 1}


def serve() -> AbstractContextManager[Running]:
    command = [sys.executable, "-P", "-m", "benchmarks.empty_server", "{port}", "{dir}"]
    return running(command, THIS_CHECKOUT.environment())


async def _send(pair: list[Player], moves: int) -> None:
    for number in range(moves):
        await pair[number % 2].call("POST", _PATH, _MOVE)


async def load(server: Running, games: int, moves: int) -> Figures:
    """Send the requests of `games` games at once: two connections each, which take turns."""
    token = os.urandom(24).hex()
    pairs = []
    for _ in range(games):
        pairs.append([await new_visitor(server.port, token=token) for _ in "ab"])
        await _send(pairs[-1], 2)  # so that both have been accepted
    cpu, began = server.cpu_seconds(), time.perf_counter()
    await asyncio.gather(*(_send(pair, moves) for pair in pairs))
    wall, cpu = time.perf_counter() - began, server.cpu_seconds() - cpu
    for pair in pairs:
        for connection in pair:
            connection.transport.close()
    requests = games * moves
    return {"moves_per_s": requests / wall, "server_cpu_ms_per_move": cpu * 1000 / requests}
