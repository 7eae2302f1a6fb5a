"""Child processes that are restarted when they die, and that never outlive their parent."""

import dataclasses
import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from service.settings import Limits, Settings

_SETTINGS = "ROOST_INTERNAL_SETTINGS"
_RESTART_SECONDS = 0.5

_log = logging.getLogger("roost")

Process = subprocess.Popen[bytes]


class Child:
    def __init__(self, name: str, spawn: Callable[[], Process], *, graceful: bool = True) -> None:
        """Start a process. If it is not `graceful`, it is killed when it is asked to stop."""
        self.name = name
        self._stop_signal = signal.SIGTERM if graceful else signal.SIGKILL
        self._spawn = spawn
        self._process = spawn()
        self._started_at = time.monotonic()

    @property
    def has_exited(self) -> bool:
        return self._process.poll() is not None

    @property
    def ending(self) -> str:
        """Say how the process has ended."""
        status = self._process.returncode
        return f"it was ended by signal {-status}" if status < 0 else f"it exited with {status}"

    def restart_if_exited(self) -> None:
        if self.has_exited and time.monotonic() - self._started_at > _RESTART_SECONDS:
            _log.warning("%s exited with %s; restarting it", self.name, self._process.returncode)
            self.kill()
            self._started_at = time.monotonic()
            try:
                self._process = self._spawn()
            except OSError as error:
                _log.error("cannot restart %s: %s", self.name, error.strerror)

    def terminate(self) -> None:
        self._process.send_signal(self._stop_signal)

    def wait(self, until: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(until - time.monotonic(), 0))
        self.kill()

    def kill(self) -> None:
        """Kill the child's whole process group, so that its own children end too."""
        if self._process.stdin and not self._process.stdin.closed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.stdin.close()
        self._process.wait()


def stop_all(children: Sequence[Child], seconds: float) -> None:
    until = time.monotonic() + seconds
    for child in children:
        child.terminate()
    for child in children:
        child.wait(until)


def stop_signal() -> threading.Event:
    """Return an event that SIGTERM, Ctrl-C or a closed terminal sets."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    return stop


def supervise(children: Sequence[Child], stop: threading.Event) -> None:
    while not stop.is_set():
        for child in children:
            child.restart_if_exited()
        time.sleep(0.1)


def python_child(
    module: str, args: Sequence[str], settings: Settings, *, fds: Sequence[int] = (), **env: str
) -> Process:
    """Start `python -m module`, passing the settings in its environment.

    They are not arguments, because `ps` would then show a password.
    """
    return subprocess.Popen(
        # -P keeps a `domain` or `service` in the current folder from being taken for ours.
        [sys.executable, "-P", "-m", module, *args],
        stdin=subprocess.PIPE,
        env={**os.environ, **env, _SETTINGS: json.dumps(dataclasses.asdict(settings))},
        pass_fds=fds,
        process_group=0,  # not a new session: Linux may schedule those apart and ignore `nice`
    )


def adopt() -> Settings:
    """In a `python_child`: return the parent's settings, and exit when the parent does."""

    def exit_with_parent() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    given = json.loads(os.environ[_SETTINGS])
    given["limits"] = given["limits"] and Limits(**given["limits"])
    given["trusted_proxies"] = tuple(given["trusted_proxies"])
    given["primaries"] = tuple(map(tuple, given["primaries"]))
    return Settings(**given)
