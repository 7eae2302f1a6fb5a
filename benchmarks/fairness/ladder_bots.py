"""Real `roost bot` processes, which play the starter on one ladder."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.harness import HOST, ROOT, THIS_CHECKOUT, Checkout


class Bots:
    def __init__(self, folder: Path, checkout: Checkout) -> None:
        self._folder, self._checkout = folder, checkout
        self._processes: list[subprocess.Popen[bytes]] = []

    def start(self, name: str, port: int, ladder_id: str) -> None:
        command = [sys.executable, "-Pm", "roost", "bot", "starter:play", "--name", name]
        command += "--url", f"http://{HOST}:{port}", "--ladder", ladder_id
        command += "--receipts", str(self._folder / f"{name}.receipts")
        home = dict.fromkeys(("ROOST_HOME", "XDG_CONFIG_HOME"), str(self._folder / name))
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command,
                cwd=ROOT / "examples",
                env=self._checkout.environment() | home,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)

    def commands(self) -> int:
        """Count the moves and joins that the server has accepted, from the bots' receipts."""
        return sum(file.read_bytes().count(b"\n") for file in self._folder.glob("*.receipts"))

    def exited(self) -> int:
        return sum(process.poll() is not None for process in self._processes)

    def output(self) -> str:
        return (self._folder / "log").read_text()

    def kill(self) -> None:
        """End each bot and its child. SIGTERM would make it finish its games first."""
        for process in self._processes:
            if process.poll() is None:
                children = psutil.Process(process.pid).children(recursive=True)
                process.kill()
                for child in children:
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
        for process in self._processes:
            process.wait()


@contextmanager
def running_bots(
    count: int, port: int, ladder_id: str, checkout: Checkout = THIS_CHECKOUT
) -> Iterator[Bots]:
    with tempfile.TemporaryDirectory() as folder:
        bots = Bots(Path(folder), checkout)
        try:
            for number in range(count):
                bots.start(f"student{number}", port, ladder_id)
            yield bots
        finally:
            bots.kill()
