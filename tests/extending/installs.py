"""Copies of Roost's source, changed as docs/reference/adding-a-game.md says, and really run."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support import manual
from tests.support.processes import Serve, roost

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MANUAL = manual.page("adding-a-game.md")


class Install:
    def __init__(self, folder):
        self.folder = folder
        for package in ("domain", "service", "workers", "roost"):
            shutil.copytree(ROOT / package, folder / package)
        self.env = {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}

    def add_game(self, name):
        """Copy in a game's folder, and register it with the manual's own lines."""
        shutil.copytree(HERE / name, self.folder / "domain" / "games" / name)
        lines = re.search(rf"from domain\.games\.{name} import \w+\s+register\(\w+\)", MANUAL)
        with (self.folder / "domain" / "games" / "registry.py").open("a") as registry:
            print(*map(str.strip, lines[0].splitlines()), sep="\n", file=registry)
        return self

    def edit(self, path, old, new):
        file = self.folder / path
        text = file.read_text()
        assert text.count(old) == 1, f"{path} must have {old!r} exactly once"
        file.write_text(text.replace(old, new))

    def run(self, *args):
        return roost(*args, env={**os.environ, **self.env})

    @contextmanager
    def serve(self, data_dir):
        """Run `roost serve`, and give an HTTP client for it."""
        with (
            Serve(data_dir, "--no-rate-limit", "--web-processes", 1, env=self.env) as server,
            httpx.Client(base_url=server.url, timeout=30, trust_env=False) as http,
        ):
            yield http
