"""Moves at 32 games with lockstep on and off (service/api/lockstep.py)."""

import subprocess
import sys
from pathlib import Path

from benchmarks import moves
from benchmarks.harness import THIS_CHECKOUT, interleave, report_rounds, roost_serve

SECONDS = 40
_OFF = THIS_CHECKOUT._replace(first_on_path=(Path(__file__).parent / "lockstep_off",))


def _check_that_it_turns_off() -> None:
    """Python only warns about an error in `sitecustomize`, which would leave lockstep on."""
    check = "import sitecustomize; sitecustomize.Lockstep"
    subprocess.run([sys.executable, "-P", "-c", check], env=_OFF.environment(), check=True)


def main() -> None:
    _check_that_it_turns_off()
    with roost_serve() as on, roost_serve(_OFF) as off:
        rounds = interleave(moves.one_round, on, off, SECONDS)
    report_rounds("lockstep on", rounds, "moves_per_s", "moves/s", "off")
    report_rounds("lockstep on", rounds, "server_cpu_ms_per_move", "ms CPU a move", "off")
