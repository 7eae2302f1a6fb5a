"""Acknowledged moves in batches, beside boardgame.io in memory.

The games are those of `moves`. Each player sits in several, posts its moves together, and learns of
its opponent's from the turns in the answer. So a move is again heard before the next is sent.
Every move is still validated, fsynced and given a receipt. Each figure is the median of five runs.
"""

import asyncio
import os
import time
from statistics import median

from benchmarks.harness import Figures, Running, report, roost_serve, run_load
from benchmarks.http_client import Match, Player, new_player
from benchmarks.moves import MOVES_A_GAME, RUNS, SECONDS, WARM_UP, boardgame_io

GAMES, GAMES_A_PLAYER = 32, 16


async def _play(player: Player, game_ids: list[str]) -> None:
    """Discard a card in every turn, until the games have ended."""
    following, commands = dict.fromkeys(game_ids), list[object]()
    while following:
        batch = {"commands": commands, "following": following, "wait": 10}
        answer, commands = await player.call("POST", "/v1/commands", batch), []
        if refused := [result for result in answer["results"] if result["status"] != 200]:
            raise RuntimeError(refused)
        for turn in answer["turns"]:
            if turn["result"]:
                del following[turn["id"]]
            else:
                move = {"type": "discard", "card": turn["view"]["hand"][0], "step": turn["step"]}
                commands.append({"game": turn["id"], "key": os.urandom(8).hex(), "command": move})


async def load(server: Running, seconds: float, each: int = GAMES_A_PLAYER) -> Figures:
    """Play rounds of `GAMES` games at once, until `seconds` of play have been timed."""
    moves, wall, cpu = 0, 0.0, 0.0
    while not moves or wall < seconds:
        seats = []
        for _ in range(GAMES // each):
            pair = [await new_player(server.port) for _ in "ab"]
            ids = [(await Match(pair).open(MOVES_A_GAME)).latest["id"] for _ in range(each)]
            seats += [(player, ids) for player in pair]
        cpu -= server.cpu_seconds()
        wall -= time.perf_counter()
        await asyncio.gather(*(_play(*seat) for seat in seats))
        wall += time.perf_counter()
        cpu += server.cpu_seconds()
        moves += GAMES * MOVES_A_GAME
        for player, _ in seats:
            player.transport.close()
    return {"moves_per_s": moves / wall, "server_cpu_ms_per_move": cpu * 1000 / moves}


def roost() -> Figures:
    with roost_serve() as server:
        run_load(load(server, WARM_UP))
        return run_load(load(server, SECONDS))


def main() -> None:
    runs = [(roost(), boardgame_io("memory", GAMES)) for _ in range(RUNS)]
    for figure, unit in (("moves_per_s", "moves/s"), ("server_cpu_ms_per_move", "ms CPU")):
        ours, theirs = (median(run[side][figure] for run in runs) for side in range(2))
        report(f"{GAMES} games, {GAMES_A_PLAYER} a player", ours, unit, "in memory", theirs)
