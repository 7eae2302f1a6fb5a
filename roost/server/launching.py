"""Starting the web server and the workers, once all that they need has been checked."""

import dataclasses
import errno
import http.client
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial

from roost.machine import raise_file_limit
from roost.server.supervisor import Child, python_child
from service import bootstrap
from service.errors import StartupError
from service.settings import Settings
from service.storage.tasks import QUEUES, Queue

_FILES_BESIDE_STREAMS = 3500


def listen(host: str, port: int) -> socket.socket:
    """Open the port. Retry briefly: the children of a `serve` just killed may still hold it."""
    give_up = time.monotonic() + 1
    while True:
        try:
            family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            return socket.create_server(address, family=family, backlog=4096)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = getattr(error, "strerror", None) or "that is not a host's name"
                raise StartupError(f"cannot listen on {host} port {port}: {cause}") from error
            if time.monotonic() > give_up:
                message = f"port {port} is in use; stop what holds it, or give another --port"
                raise StartupError(message) from error
            time.sleep(0.1)


def address_of(listener: socket.socket) -> tuple[str, int]:
    host, port = listener.getsockname()[:2]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def check_store(settings: Settings, needs_queue: bool, say: Callable[[str], None]) -> Settings:
    """Check the store and the queue. Return the settings to give to child processes."""
    with closing(bootstrap.connect(settings).store) as store:
        return store.inspect(settings, needs_queue, say)


def with_room_for_streams(settings: Settings, say: Callable[[str], None]) -> Settings:
    """Raise the open-file limit, which children inherit; failing that, allow fewer streams."""
    wanted = settings.max_streams + _FILES_BESIDE_STREAMS
    soft = raise_file_limit(wanted)
    if soft // 2 < settings.max_streams and soft < wanted:
        say(f"Warning: with {soft} open files, a web process takes only {soft // 2} streams.")
        return dataclasses.replace(settings, max_streams=soft // 2)
    return settings


def start_web(settings: Settings, listener: socket.socket, processes: int, metrics: str) -> Child:
    fd = listener.fileno()
    args = [str(fd), str(processes)]
    return Child(
        "the web server",
        lambda: python_child(
            "roost.server.web", args, settings, fds=[fd], PROMETHEUS_MULTIPROC_DIR=metrics
        ),
    )


def queues_of(settings: Settings) -> tuple[Queue, ...]:
    """Return the queues that have work under these settings."""
    return tuple(queue for queue in QUEUES if queue != "archive" or settings.archive_url)


def start_workers(settings: Settings, queues: Iterable[Queue]) -> list[Child]:
    """Start a worker for each queue. A job may be cut off at any point, so a stop kills them."""
    unsigned = dataclasses.replace(settings, key_file=None)  # workers sign nothing
    return [
        Child(
            f"the {queue} worker",
            partial(python_child, "roost.server.worker", [queue], unsigned),
            graceful=False,
        )
        for queue in queues
    ]


def wait_until_serving(listener: socket.socket, web: Child, stop: threading.Event) -> None:
    while not stop.is_set():
        if web.has_exited:
            raise StartupError(f"the web server did not start: {web.ending}")
        connection = http.client.HTTPConnection(*address_of(listener), timeout=1)
        with suppress(OSError, http.client.HTTPException), closing(connection):
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            return
