"""What the benchmarks share: starting a server, measuring in rounds, and printing results."""

import asyncio
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

import psutil

HOST = "127.0.0.1"

ROOT = Path(__file__).parents[1]

_IDLE_SECONDS, _IDLE_SHARE = 0.5, 0.2

T = TypeVar("T")
Figures = dict[str, float]
Rounds = list[tuple[Figures, Figures]]  # ours and theirs, for each round


class Checkout(NamedTuple):
    """A copy of Roost's source, and the interpreter that runs it."""

    folder: Path
    python: str = sys.executable

    def environment(self) -> dict[str, str]:
        """PYTHONPATH makes the server and its children import this copy, not an installed one."""
        path = str(self.folder)
        return {**os.environ, "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}  # as if installed


THIS_CHECKOUT = Checkout(ROOT)


class Running(NamedTuple):
    """A running server. A `marker` picks the processes whose command line contains it."""

    port: int
    pid: int
    data_dir: Path

    def processes(self, marker: str = "") -> list[psutil.Process]:
        family = [psutil.Process(self.pid), *psutil.Process(self.pid).children(recursive=True)]
        return [process for process in family if marker in " ".join(process.cmdline())]

    def cpu_seconds(self, marker: str = "") -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes(marker))

    def wait_until_idle(self) -> None:
        """Wait until the workers too have started, which is after the server has said so."""
        used = 0.0
        while (now := self.cpu_seconds()) - used > _IDLE_SHARE * _IDLE_SECONDS:
            used = now
            time.sleep(_IDLE_SECONDS)

    def resident_mib(self, marker: str = "") -> float:
        return sum(process.memory_info().rss for process in self.processes(marker)) / 2**20


@contextmanager
def running(command: Sequence[str], env: dict[str, str] | None = None) -> Iterator[Running]:
    """Run a server that prints a line once it is up. `{port}` and `{dir}` are filled in."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        words = [word.format(port=port, dir=folder) for word in command]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=log, env=env) as process:
            try:
                if not (process.stdout and process.stdout.readline()):
                    raise RuntimeError(Path(folder, "log").read_text())
                yield Running(port, process.pid, Path(folder, "data"))
            finally:
                process.terminate()


@contextmanager
def roost_serve(
    checkout: Checkout = THIS_CHECKOUT, flags: Sequence[str] = (), *, limits: bool = False
) -> Iterator[Running]:
    """Run the default `roost serve`, logging to a file, with rate limits only if `limits`."""
    flags = "--port", "{port}", "--data-dir", "{dir}/data", *flags
    flags += () if limits else ("--no-rate-limit",)
    command = [checkout.python, "-P", "-m", "roost", "serve", *flags]
    with running(command, checkout.environment()) as server:
        yield server


def children_seconds() -> float:
    """Return the processor time of the child processes that have ended, and of theirs."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_load(load: Coroutine[Any, Any, T]) -> T:
    """Run a load to its end, or fail after five minutes."""
    return asyncio.run(asyncio.wait_for(load, 300))


def interleave(
    measure: Callable[[T], Figures],
    ours: T,
    theirs: T,
    seconds: float,
    warm_up: bool = True,
    least_rounds: int = 2,
) -> Rounds:
    """Measure both sides in each round, for about `seconds` and for at least `least_rounds`.

    The sides take turns to go first, so that a drift in the machine's speed affects both alike.
    """
    if warm_up:
        measure(ours)
        measure(theirs)
    rounds: Rounds = []
    end = time.monotonic() + seconds
    while len(rounds) < least_rounds or time.monotonic() < end:
        if len(rounds) % 2:
            their_figures = measure(theirs)
            rounds.append((measure(ours), their_figures))
        else:
            rounds.append((measure(ours), measure(theirs)))
    return rounds


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[int(len(values) * share)]


def report(work: str, ours: float, unit: str, peer: str = "", theirs: float = 0) -> None:
    beside = f"   {peer}: {theirs:,.6g}   ratio {ours / theirs:.2f}" if peer else ""
    print(f"  {work:58} {float(f'{ours:.3g}'):>9,.6g} {unit}{beside}", flush=True)


def report_rounds(work: str, rounds: Rounds, figure: str, unit: str, peer: str) -> None:
    """Print each side's median, and the median and range of the rounds' ratios."""
    ours, theirs = (median(pair[side][figure] for pair in rounds) for side in (0, 1))
    ratios = [our[figure] / their[figure] for our, their in rounds]
    print(
        f"  {work:44} {ours:9,.2f} {unit:14} {peer}: {theirs:9,.2f}   ratio {median(ratios):.2f}"
        f" ({min(ratios):.2f} to {max(ratios):.2f} in {len(rounds)} rounds)",
        flush=True,
    )
