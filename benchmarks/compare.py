"""This checkout beside another one, such as an earlier release.

    ./run bench compare PATH_OR_REVISION [--moves ROUNDS]

The load always comes from this checkout, over HTTP, so the other needs only `roost serve`. A folder
runs in its own `.venv` if it has one. Anything else runs with this checkout's packages.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import moves, workers
from benchmarks.harness import (
    ROOT,
    THIS_CHECKOUT,
    Checkout,
    Figures,
    Rounds,
    Running,
    interleave,
    report_rounds,
    roost_serve,
)
from domain.games.registry import GAMES

RELEASE = "3db1b33"
MOVE_SECONDS, BOT_SECONDS, TIMEOUT_SECONDS = 40, 14, 16
BOT_GAMES, CLOCKED_GAMES = 50, 100


@contextmanager
def checkout_of(path_or_revision: str) -> Iterator[Checkout]:
    """The checkout in a folder, or a temporary copy of a git revision."""
    folder = Path(path_or_revision).resolve()
    if (folder / "roost" / "__main__.py").is_file():
        python = folder / ".venv" / "bin" / "python"
        yield Checkout(folder, str(python) if python.exists() else sys.executable)
        return
    command = ["git", "archive", "--end-of-options", path_or_revision]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"{path_or_revision!r} is neither a checkout of Roost nor a git revision")
    with tempfile.TemporaryDirectory() as copy:
        subprocess.run(["tar", "-x", "-C", copy], input=archive.stdout, check=True)
        yield Checkout(Path(copy))


def _bot_games(server: Running) -> Figures:
    return workers.bot_games_per_second(server, BOT_GAMES)


def _timeouts(checkout: Checkout) -> Figures:
    """Each round gets a new server, as the `search` games would run on and slow the other side."""
    with roost_serve(checkout) as server:
        return workers.timeout_lateness_ms(server, CLOCKED_GAMES)


def _report_moves(rounds: Rounds) -> None:
    report_rounds("32 games", rounds, "moves_per_s", "moves/s", "other")
    report_rounds("32 games", rounds, "server_cpu_ms_per_move", "ms CPU a move", "other")


def _compare_moves(other: Checkout, rounds: int) -> None:
    with roost_serve() as ours, roost_serve(other) as theirs:
        ours.wait_until_idle()
        theirs.wait_until_idle()
        _report_moves(interleave(moves.one_round, ours, theirs, 0, least_rounds=rounds))


def _compare_all(other: Checkout) -> None:
    with roost_serve() as ours, roost_serve(other) as theirs:
        _report_moves(interleave(moves.one_round, ours, theirs, MOVE_SECONDS))
        rounds = interleave(_bot_games, ours, theirs, BOT_SECONDS)
        for game in GAMES:
            report_rounds(f"two `heuristic` bots, {game}", rounds, game, "games/s", "other")
    rounds = interleave(_timeouts, THIS_CHECKOUT, other, TIMEOUT_SECONDS, warm_up=False)
    for figure in ("median", "p99"):
        work = f"timeouts while `search` thinks: {figure}"
        report_rounds(work, rounds, figure, "ms late", "other")


def main(*arguments: str) -> None:
    parser = argparse.ArgumentParser("./run bench compare")
    parser.add_argument("other", metavar="PATH_OR_REVISION")
    parser.add_argument("--moves", type=int, metavar="ROUNDS", help="compare only single moves")
    options = parser.parse_args(arguments)
    if options.moves is not None and options.moves < 1:
        parser.error("--moves needs at least one round")
    with checkout_of(options.other) as other:
        if options.moves:
            _compare_moves(other, options.moves)
        else:
            _compare_all(other)
