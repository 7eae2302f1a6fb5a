"""One pub/sub connection for each process, which wakes that process's listeners."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from redis import exceptions as errors

from service.common.listener import RECHECK, Listener
from service.storage.redis import keys
from service.storage.redis.connection import Database

Wake = Callable[[str], None]


class Subscriber:
    def __init__(self, db: Database) -> None:
        self.closed = False
        self._db = db
        self._listeners: dict[str, set[Wake]] = {}
        self._lock = threading.Lock()
        self._connection: Any = None
        self._thread: threading.Thread | None = None

    @contextmanager
    def listen(self, channel: str) -> Iterator[Listener]:
        """Give a listener that is woken by each message on `channel`."""
        listener = Listener()
        with self.calling(listener.wake, channel):
            yield listener

    @contextmanager
    def calling(self, wake: Wake, channel: str) -> Iterator[None]:
        """Call `wake` with each message on `channel`, or with `RECHECK` if one may be lost."""
        with self._lock:
            if channel not in self._listeners:
                self._listeners[channel] = set()
                self._send("SUBSCRIBE", channel)
            self._listeners[channel].add(wake)
            if self._thread is None:
                self._thread = threading.Thread(target=self._stay_connected, daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._listeners[channel].discard(wake)
                if not self._listeners[channel]:
                    del self._listeners[channel]
                    self._send("UNSUBSCRIBE", channel)

    def close(self) -> None:
        """Set `closed`, and wake every listener."""
        self.closed = True
        self._wake_all()
        with self._lock:
            self._send("PING")

    def reconnect(self) -> None:
        """Subscribe again, as the primary may have changed, and wake every listener."""
        with self._lock:
            self._send("PING")
            self._connection = None
        self._wake_all()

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
                    self._send("SUBSCRIBE", keys.EVERYONE_CHANNEL, *self._listeners)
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
            if reply[:2] == [b"message", keys.EVERYONE_CHANNEL.encode()]:
                self._wake_all()
            elif reply[0] == b"message":
                self._wake(reply[1].decode(), reply[2].decode(errors="replace"))
            elif reply[0] == b"subscribe":
                self._wake(reply[1].decode(), RECHECK)

    def _wake_all(self) -> None:
        for channel in list(self._listeners):
            self._wake(channel, RECHECK)

    def _wake(self, channel: str, hint: str) -> None:
        for wake in list(self._listeners.get(channel, ())):
            wake(hint)
