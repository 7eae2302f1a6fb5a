"""What the benchmarks share: a server to measure, and the arithmetic of their reports."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from roost.server.embedded import embedded_store, url_of
from service import wiring
from service.settings import Settings
from service.wiring import Service

HOST = "127.0.0.1"


class Running(NamedTuple):
    port: int
    pid: int
    data_dir: Path

    def processes(self, marker: str = "") -> list[psutil.Process]:
        family = [psutil.Process(self.pid), *psutil.Process(self.pid).children(recursive=True)]
        return [process for process in family if marker in " ".join(process.cmdline())]

    def cpu_seconds(self, marker: str = "") -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes(marker))

    def resident_mib(self, marker: str = "") -> float:
        return sum(process.memory_info().rss for process in self.processes(marker)) / 2**20


@contextmanager
def running(command: Sequence[str]) -> Iterator[Running]:
    """A server that prints a line once it is up. `{port}` and `{dir}` are filled in."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        words = [word.format(port=port, dir=folder) for word in command]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=log) as process:
            try:
                if not (process.stdout and process.stdout.readline()):
                    raise RuntimeError(Path(folder, "log").read_text())
                yield Running(port, process.pid, Path(folder, "data"))
            finally:
                process.terminate()


@contextmanager
def roost_serve() -> Iterator[Running]:
    """The default `roost serve`, logging to a file, with its rate limits off."""
    flags = "--port", "{port}", "--data-dir", "{dir}/data", "--no-rate-limit"
    with running([sys.executable, "-m", "roost", "serve", *flags]) as server:
        yield server


def service_of(data_dir: Path) -> Service:
    key_file = str(data_dir / "signing.key")
    return wiring.connect(Settings(url_of(data_dir), key_file=key_file, limits=None))


@contextmanager
def bare_store() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, embedded_store(Path(folder), print):
        yield Path(folder)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[int(len(values) * share)]


def report(work: str, ours: float, unit: str, peer: str = "", theirs: float = 0) -> None:
    beside = f"   {peer}: {theirs:,.6g}   ratio {ours / theirs:.2f}" if peer else ""
    print(f"  {work:58} {float(f'{ours:.3g}'):>9,.6g} {unit}{beside}", flush=True)
