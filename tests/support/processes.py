"""Real processes for tests: `roost serve`, `roost worker` and Redis, all on loopback."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import httpx
import redis

ROOST = [sys.executable, "-m", "roost"]

# Each pytest worker has its own ports, below those that the system gives to outgoing connections.
_FIRST_PORT = 12_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 10 * 2000
_PORTS = cycle(random.sample(range(_FIRST_PORT, _FIRST_PORT + 2000), 2000))


def free_port():
    for port in islice(_PORTS, 2000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def eventually(check, seconds=30, pause=0.05):
    """The first true value that `check` gives."""
    give_up = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < give_up, f"still not so after {seconds} s"
        time.sleep(pause)
    return value


def descendants(pid):
    """(pid, command line) of every process under `pid`."""
    listing = subprocess.run(
        ["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True
    )
    rows = [line.split(None, 2) for line in listing.stdout.splitlines()]
    found, parents = [], [pid]
    for parent in parents:
        for child, its_parent, args in rows:
            if int(its_parent) == parent:
                found.append((int(child), args))
                parents.append(int(child))
    return found


def roost(*args, **options):
    """Run a command that ends by itself."""
    command = [*ROOST, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


class Process:
    """A command that runs until stopped, and can be started again. Its output goes to `log`."""

    def __init__(self, command, log, env=None):
        self.command, self.log, self.env = [str(word) for word in command], Path(log), env
        self.process = None

    def is_ready(self):
        return True

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, env={**os.environ, **(self.env or {})}
            )
        try:
            eventually(lambda: self.process.poll() is not None or self.is_ready(), 60)
            assert self.process.poll() is None, self.log.read_text()
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        try:
            return self.process.wait(10)
        finally:
            self.process.kill()
            self.process.wait()

    def kill(self):
        self.stop(signal.SIGKILL)

    def children(self, marker=""):
        return [pid for pid, args in descendants(self.process.pid) if marker in args]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Serve(Process):
    """`roost serve`, which keeps its port across restarts."""

    def __init__(self, data_dir, *flags, env=None, roost=ROOST):
        self.data_dir, self.port = Path(data_dir), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir.parent.mkdir(parents=True, exist_ok=True)
        command = [*roost, "serve", "--port", self.port, "--data-dir", data_dir, *flags]
        super().__init__(command, f"{data_dir}.{self.port}.log", env)

    def is_ready(self):
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False


class RedisServer(Process):
    """A durable Redis on a TCP port: the one on PATH, or else the bundled Valkey."""

    def __init__(self, folder, *flags):
        from roost.server import binaries

        folder, self.port = Path(folder), free_port()
        folder.mkdir(parents=True, exist_ok=True)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        program = next(binaries.in_order_of_preference(folder)).path
        durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        place = ["--bind", "127.0.0.1", "--port", self.port, "--dir", folder]
        super().__init__([program, *place, *durable, *flags], folder / "redis.log")

    def call(self, *command):
        with redis.Redis.from_url(self.url, protocol=2) as client:
            return client.execute_command(*command)

    def is_ready(self):
        try:
            return self.call("PING")
        except redis.RedisError:
            return False
