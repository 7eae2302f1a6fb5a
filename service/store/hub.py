"""One subscriber a process wakes its listeners. A message is a hint; the log is the truth."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from redis import exceptions as errors

from service.store.database import Database

_MOST_HINTS = 1000

LOOK = b""
"""The hint that anything may have changed: a subscription has begun, or hints were dropped."""


class Listener:
    def __init__(self) -> None:
        self._hints: set[bytes] = set()
        self._woken = threading.Lock()  # a bare lock is the cheapest signal, with or without gevent
        self._woken.acquire()

    def wait(self, seconds: float) -> set[bytes]:
        """The hints that have come since the last call; none if the time ran out."""
        self._woken.acquire(timeout=max(seconds, 0))
        hints = set()
        while self._hints:
            hints.add(self._hints.pop())
        return hints

    def wake(self, hint: bytes) -> None:
        self._hints.add(hint if len(self._hints) < _MOST_HINTS else LOOK)
        if self._woken.locked():
            with suppress(RuntimeError):
                self._woken.release()


class Hub:
    def __init__(self, db: Database) -> None:
        self.closed = False
        self._db = db
        self._listeners: dict[str, set[Listener]] = {}
        self._lock = threading.Lock()
        self._connection: Any = None
        self._thread: threading.Thread | None = None

    @contextmanager
    def listen(self, channel: str) -> Iterator[Listener]:
        """Read the store after entering: whatever is written later brings a hint."""
        listener = Listener()
        with self._lock:
            if channel not in self._listeners:
                self._listeners[channel] = set()
                self._send("SUBSCRIBE", channel)
            self._listeners[channel].add(listener)
            if self._thread is None:
                self._thread = threading.Thread(target=self._stay_connected, daemon=True)
                self._thread.start()
        try:
            yield listener
        finally:
            with self._lock:
                self._listeners[channel].discard(listener)
                if not self._listeners[channel]:
                    del self._listeners[channel]
                    self._send("UNSUBSCRIBE", channel)

    def close(self) -> None:
        """Wake every listener, to find `closed` set."""
        self.closed = True
        for channel in list(self._listeners):
            self._wake(channel, LOOK)
        with self._lock:
            self._send("PING")

    def _send(self, *command: str) -> None:
        # A failure here is also the reader's, which then subscribes to everything again.
        if self._connection is not None:
            try:
                self._connection.send_command(*command, check_health=False)
            except errors.RedisError:
                self._connection = None

    def _stay_connected(self) -> None:
        for attempt in count():
            servers = self._db.servers()
            connection = servers[attempt % len(servers)].connect()
            # The socket may be closed under the reader, which the library reports in several ways.
            with suppress(Exception):
                connection.connect()
                with self._lock:
                    self._connection = connection
                    if self._listeners:
                        self._send("SUBSCRIBE", *self._listeners)
                self._relay(connection)
            with self._lock:
                self._connection = None
                connection.disconnect()
            if self.closed:
                return
            time.sleep(0.2)

    def _relay(self, connection: Any) -> None:
        while self._connection is connection and not self.closed:
            try:
                reply = connection.read_response(disconnect_on_error=False)
            except errors.TimeoutError:  # quiet, or dead: the answer to a ping tells which
                with self._lock:
                    self._send("PING")
                reply = connection.read_response(disconnect_on_error=False)
            if reply[0] == b"message":
                self._wake(reply[1].decode(), reply[2])
            elif reply[0] == b"subscribe":
                self._wake(reply[1].decode(), LOOK)

    def _wake(self, channel: str, hint: bytes) -> None:
        for listener in list(self._listeners.get(channel, ())):
            listener.wake(hint)
