"""Acknowledged moves over the network, beside boardgame.io.

Both loads come in rounds: open the games (not timed), then play 60 moves in each, with one move in
flight a game. A move's latency ends with its response; the next is sent once a listener has it too.
Roost's moves carry a token, a step and an idempotency key, and are fsynced and get a receipt.
The first two lines show what it costs for the players to sign them too. The next two show the
limit: an empty Flask route, behind the same web server and with the same client. The others are
medians of five runs. boardgame.io does not fsync with either of its stores.
"""

import asyncio
import json
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks import empty_route
from benchmarks.harness import (
    Figures,
    Running,
    interleave,
    percentile,
    report,
    report_rounds,
    roost_serve,
    run_load,
)
from benchmarks.http_client import Match, SignedMatch, Spectator, connect, new_player

PEER = Path(__file__).parent / "boardgame_io"
MOVES_A_GAME = 60
SECONDS, WARM_UP, RUNS = 3, 2, 5
SIGNING_SECONDS, LIMIT_SECONDS = 40, 20


async def _play(match: Match, listener: Spectator, latencies: list[float]) -> None:
    for _ in range(MOVES_A_GAME):
        sent = time.perf_counter()
        await match.move()
        latencies.append((time.perf_counter() - sent) * 1000)
        await listener.reach(match.latest["seq"])


async def load(server: Running, games: int, seconds: float, kind: type[Match] = Match) -> Figures:
    """Play rounds of `games` games at once, until `seconds` of play have been timed."""
    latencies: list[float] = []
    wall = cpu = 0.0
    while not latencies or wall < seconds:
        tables = []
        for _ in range(games):
            match = await kind([await new_player(server.port) for _ in "ab"]).open(MOVES_A_GAME)
            tables.append((match, await connect(server.port, Spectator(match.path))))
            await tables[-1][1].reach(match.latest["seq"])
        cpu -= server.cpu_seconds()
        wall -= time.perf_counter()
        await asyncio.gather(*(_play(match, listener, latencies) for match, listener in tables))
        wall += time.perf_counter()
        cpu += server.cpu_seconds()
        for match, listener in tables:
            for connection in (*match.players, listener):
                connection.transport.close()
    return {
        "moves_per_s": len(latencies) / wall,
        "p50_ms": percentile(latencies, 0.5),
        "p99_ms": percentile(latencies, 0.99),
        "server_cpu_ms_per_move": cpu * 1000 / len(latencies),
    }


def one_round(server: Running) -> Figures:
    """Play 32 games at once, one time."""
    return run_load(load(server, games=32, seconds=0))


def roost(games: int) -> Figures:
    with roost_serve() as server:
        run_load(load(server, games, WARM_UP))
        return run_load(load(server, games, SECONDS))


def boardgame_io(store: str, games: int) -> Figures:
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-package-lock", "--silent"], cwd=PEER, check=True)
    flags = f"--store {store} --games {games} --seconds {SECONDS} --warmup {WARM_UP}".split()
    done = subprocess.run(
        ["node", "bench.js", *flags], cwd=PEER, check=True, stdout=subprocess.PIPE
    )
    figures: Figures = json.loads(done.stdout)
    return figures


def cost_of_signing() -> None:
    """Compare seats that sign their moves with seats that do not, on one server."""
    with roost_serve() as server:
        rounds = interleave(
            lambda kind: run_load(load(server, 32, 0, kind)), SignedMatch, Match, SIGNING_SECONDS
        )
    report_rounds("players sign", rounds, "moves_per_s", "moves/s", "unsigned")
    report_rounds("players sign", rounds, "server_cpu_ms_per_move", "ms CPU a move", "unsigned")


def beside_an_empty_route() -> None:
    """Compare a move with a request that does nothing, which no move can be quicker than."""
    with roost_serve() as server, empty_route.serve() as empty:
        rounds = interleave(
            lambda measure: measure(),
            lambda: one_round(server),
            lambda: run_load(empty_route.load(empty, games=32, moves=MOVES_A_GAME)),
            LIMIT_SECONDS,
        )
    report_rounds("the limit", rounds, "moves_per_s", "moves/s", "empty route")
    report_rounds("the limit", rounds, "server_cpu_ms_per_move", "ms CPU a move", "empty route")


def main() -> None:
    cost_of_signing()
    beside_an_empty_route()
    for games, shown in (
        (32, {"moves_per_s": "moves/s", "p99_ms": "ms p99", "server_cpu_ms_per_move": "ms CPU"}),
        (1, {"p50_ms": "ms median"}),
    ):
        runs = [
            (roost(games), boardgame_io("flatfile", games), boardgame_io("memory", games))
            for _ in range(RUNS)
        ]
        for figure, unit in shown.items():
            ours, *theirs = (median(run[side][figure] for run in runs) for side in range(3))
            for store, peer in zip(("FlatFile", "in memory"), theirs, strict=True):
                report(f"games at once: {games}", ours, unit, f"boardgame.io {store}", peer)
