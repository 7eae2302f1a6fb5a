"""Nodes as an operator runs them, and the ways in which a test tampers with their surroundings."""

import os
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import httpx

from roost.server import binaries
from tests.support.processes import ROOST, Process, Serve

QUEUES = ("clocks", "bots", "search", "ladders", "archive", "analysis")


def web_node(data_dir, *flags, env=None):
    """`roost serve` with no workers, unless `flags` asks for them."""
    lean = ["--no-rate-limit", "--web-processes", 1, "--workers", 0]
    return Serve(data_dir, *lean, *flags, env=scratch(data_dir.parent) | (env or {}))


def scratch(folder):
    """A killed node leaves its temporary files behind, so they go with the test's own."""
    return {"TMPDIR": str(folder)}


class Worker(Process):
    def __init__(self, log, *flags, env=None):
        super().__init__([*ROOST, "worker", *flags], log, env)

    def is_ready(self):
        return "Roost is working" in self.log.read_text()


def client(node):
    return httpx.Client(base_url=node.url, timeout=30, trust_env=False, verify=False)


@contextmanager
def together(*processes):
    """Start them all at once, and stop them all at once."""

    def stop(process):
        if process.process:
            process.stop()

    with ThreadPoolExecutor(len(processes)) as pool, ExitStack() as stack:
        stack.callback(lambda: list(pool.map(stop, processes)))
        starts = [pool.submit(process.start) for process in processes]
        for failure in [start.exception() for start in starts]:
            if failure:
                raise failure
        yield processes


@contextmanager
def frozen(*pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


def alive(pids):
    """Those that still run. A zombie does not: a container may have nobody to reap it."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,stat="], capture_output=True, text=True)
    rows = (line.split() for line in listing.stdout.splitlines())
    return [int(pid) for pid, state in rows if int(pid) in pids and not state.startswith("Z")]


def store_of(serve):
    """The pid of the embedded store, or None while there is none."""
    return next(iter(serve.children("redis-server") + serve.children("valkey-server")), None)


def wrapped_store(folder, script):
    """The environment in which the embedded store is a shell script, with the server as $store."""
    program = shlex.quote(next(binaries.in_order_of_preference(folder)).path)
    wrapper = folder / "bin" / "redis-server"
    wrapper.parent.mkdir()
    wrapper.write_text(f"#!/bin/sh\nstore={program}\n{script}\n")
    wrapper.chmod(0o700)
    return {"PATH": f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"}


def customised(folder, source):
    """The environment in which every Python process begins by running `source`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sitecustomize.py").write_text(source)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.getenv("PYTHONPATH")]))}
