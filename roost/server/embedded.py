"""The embedded store: a real server, on a Unix socket, that fsyncs every write."""

import ctypes
import hashlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from roost import machine
from roost.server import binaries
from roost.server import folder_locks as locks
from roost.server.supervisor import Child, Process, stop_all
from service.errors import StartupError, StoreUnavailable
from service.storage.store import is_loading, shut_down

_LONGEST_SOCKET_PATH = 100
_PR_SET_PDEATHSIG = 1
_PATIENCE_SECONDS = 30
_LOG = "store.log"
_CONFIG = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "aof-use-rdb-preamble": "no",
    "save": "",
    "maxmemory-policy": "noeviction",
    "logfile": _LOG,
}


def prepare(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in (locks.SERVE, locks.STORE):
            (data_dir / name).touch()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        message = f"cannot write to the data folder {data_dir}: {cause}; give another --data-dir"
        raise StartupError(message) from error


def url_of(data_dir: Path) -> str:
    return f"unix://{quote(str(_socket_of(data_dir)))}"


def is_running(data_dir: Path) -> bool:
    return _ping(data_dir) != "absent"


@contextmanager
def embedded_store(
    data_dir: Path, say: Callable[[str], None], memory: int | None = None
) -> Iterator[Child]:
    """Run the folder's store for `serve`, with so many bytes of `memory`, in place of any other."""
    prepare(data_dir)
    with locks.as_only_serve(data_dir, say), (data_dir / locks.STORE).open("rb") as held:
        _stop_earlier_store(data_dir, held, say)
        child = _start(data_dir, held, memory or default_memory(), say)
        try:
            yield child
        finally:
            stop_all([child], 3)


@contextmanager
def shared_store(data_dir: Path, say: Callable[[str], None]) -> Iterator[Callable[[], None]]:
    """Use whichever store runs in the folder, and run one while nobody else does.

    Any store may stop meanwhile: its owner ends, or `serve` replaces it. So this gives a function
    to call when the store does not answer, which returns once one is running again.
    """
    with ExitStack() as started:

        def ensure_running() -> None:
            give_up = time.monotonic() + _PATIENCE_SECONDS
            while (state := _ping(data_dir)) != "ready":
                if state == "loading":
                    give_up = time.monotonic() + _PATIENCE_SECONDS
                elif child := _start_if_free(data_dir, say):
                    started.callback(stop_all, [child], 3)
                    return
                elif time.monotonic() > give_up:
                    raise StartupError(
                        f"the store in {data_dir} has not answered for {_PATIENCE_SECONDS} s; "
                        f"see {data_dir / _LOG}, and run this command again"
                    )
                time.sleep(0.05)

        ensure_running()
        yield ensure_running


def default_memory() -> int:
    """Return the store's memory limit if none is given. The rest is for Roost's own processes."""
    return machine.memory_bytes() * 3 // 4


def _start_if_free(data_dir: Path, say: Callable[[str], None]) -> Child | None:
    """Start a store unless `serve` or a store has the folder. Only the new store keeps a lock."""
    prepare(data_dir)
    with locks.keeping_serve_out(data_dir) as no_serve, (data_dir / locks.STORE).open("rb") as held:
        is_free = no_serve and locks.take(held)
        return _start(data_dir, held, default_memory(), say) if is_free else None


def _start(data_dir: Path, held: BinaryIO, memory: int, say: Callable[[str], None]) -> Child:
    """Start the first server program that knows every command in the folder's files."""
    failure, log = binaries.NONE_FOUND, data_dir / _LOG
    log.touch(0o600)
    for binary in binaries.in_order_of_preference(data_dir):
        binaries.announce(data_dir, binary, say)
        logged = log.stat().st_size
        child = Child("the store", partial(_spawn, binary.path, data_dir, held, memory))
        try:
            while _ping(data_dir) != "ready" and not child.has_exited:
                time.sleep(0.02)
            if not child.has_exited:
                binaries.remember(data_dir, binary)
                return child
        except BaseException:
            stop_all([child], 3)
            raise
        child.kill()
        cause = _last_logged(log, logged) or f"{child.ending}, and logged nothing"
        failure = f"the store in {data_dir} did not start: {cause}"
        if "Unknown command" not in cause:
            break
        say(f"{binary} lacks a command that is in {data_dir}; looking for another server.")
    raise StartupError(failure)


def _socket_of(data_dir: Path) -> Path:
    path = data_dir.resolve() / "store.sock"
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH and str(path).isprintable():
        return path
    private = Path(f"/tmp/roost-{os.getuid()}")
    private.mkdir(mode=0o700, exist_ok=True)
    about = private.lstat()
    if about.st_uid != os.getuid() or about.st_mode & 0o077:
        raise StartupError(f"{private} is not private to you; remove it, or shorten --data-dir")
    return private / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.sock"


def _spawn(program: str, data_dir: Path, held: BinaryIO, memory: int) -> Process:
    """Start the server. It inherits `held`, so the lock lasts for as long as it could write."""
    config = _CONFIG | {"dir": str(data_dir.resolve()), "unixsocket": str(_socket_of(data_dir))}
    config["maxmemory"] = str(memory)
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    with (data_dir / _LOG).open("ab") as log:
        return subprocess.Popen(
            [program, *(word for name, value in config.items() for word in (f"--{name}", value))],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,  # for what goes wrong before it opens its log
            process_group=0,  # Ctrl-C must stop it last, not first
            env={**os.environ, "LC_ALL": "C"},  # Redis 8 exits if its locale is not installed
            umask=0o077,
            pass_fds=[held.fileno()],
            preexec_fn=(lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)) if prctl else None,
        )


def _ping(data_dir: Path) -> str:
    try:
        return "loading" if is_loading(url_of(data_dir)) else "ready"
    except StoreUnavailable as error:
        return "loading" if "loading" in error.cause else "absent"


def _stop_earlier_store(data_dir: Path, held: BinaryIO, say: Callable[[str], None]) -> None:
    """Stop a server that uses the folder: another command's, or one whose parent was killed."""
    began, has_said = time.monotonic(), False
    while not locks.take(held):
        if time.monotonic() - began > _PATIENCE_SECONDS:
            raise StartupError(f"an earlier store still runs in {data_dir}; end that process")
        if time.monotonic() - began > 1 and not has_said:
            say(f"Waiting for an earlier store in {data_dir} to stop.")
            has_said = True
        shut_down(url_of(data_dir))
        time.sleep(0.05)


def _last_logged(log: Path, start: int) -> str | None:
    """Return the last line after the byte `start`. Earlier lines are of other runs."""
    with log.open("rb") as file:
        file.seek(start)
        lines = file.read().decode(errors="replace").strip().splitlines()
    return f"{lines[-1].partition(' # ')[2] or lines[-1]} (see {log})" if lines else None
