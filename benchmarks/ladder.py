"""`roost bot` with the starter, 300 games of Piou Piou, beside release 1.0.0.

Each side runs its own server, with the default limits, and its own `roost bot`. The time is the
whole command's, starting included.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial

from benchmarks.compare import RELEASE, checkout_of
from benchmarks.harness import (
    HOST,
    ROOT,
    THIS_CHECKOUT,
    Checkout,
    Figures,
    children_seconds,
    interleave,
    report_rounds,
    roost_serve,
)

GAME_COUNT, SECONDS = 300, 150

_SERVER_PARTS = {"web": "roost.server.web", "worker": "roost.server.worker", "store": "-server"}


def one_ladder(checkout: Checkout, games: int = GAME_COUNT) -> Figures:
    """Return games a second, and each part's processor time for a game."""
    with roost_serve(checkout, limits=True) as server, tempfile.TemporaryDirectory() as home:
        command = [checkout.python, "-Pm", "roost", "bot", "starter:play", "--game", "piou-piou"]
        command += "--games", str(games), "--url", f"http://{HOST}:{server.port}"
        environment = {**checkout.environment(), "ROOST_HOME": home, "XDG_CONFIG_HOME": home}
        clocks: dict[str, Callable[[], float]] = {
            part: partial(server.cpu_seconds, marker) for part, marker in _SERVER_PARTS.items()
        }
        clocks |= {"client": children_seconds, "wall": time.perf_counter}
        server.wait_until_idle()
        before = {name: clock() for name, clock in clocks.items()}
        printed = subprocess.check_output(
            command, cwd=ROOT / "examples", env=environment, stderr=subprocess.STDOUT
        )
        used = {name: clock() - before[name] for name, clock in clocks.items()}
    if b"0 faults, 0 timeouts" not in printed:
        raise SystemExit(printed.decode())
    return {name: 1000 * each / games for name, each in used.items()} | {
        "rate": games / used["wall"]
    }


def main(other: str = RELEASE) -> None:
    with checkout_of(other) as release:
        for checkout in (THIS_CHECKOUT, release):
            one_ladder(checkout, games=3)  # compiles the modules
        rounds = interleave(one_ladder, THIS_CHECKOUT, release, SECONDS, warm_up=False)
    report_rounds("the whole ladder", rounds, "rate", "games/s", "release")
    for part in ("client", *_SERVER_PARTS):
        report_rounds(part, rounds, part, "ms CPU a game", "release")
