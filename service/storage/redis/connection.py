"""Sending commands to one Redis server, with a bounded wait and one kind of failure."""

import hashlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

from hiredis import pack_command
from redis import exceptions as errors

from service.errors import StoreUnavailable

Arg = str | bytes | int
Command = tuple[Arg, ...]

REPLY_SECONDS = 1.2
RETRY_WITHIN_SECONDS = 1.4
"""No attempt begins later than this, so that a caller has an answer or a 503 within 3 s."""

_REFUSES_WRITES = (
    errors.OutOfMemoryError,
    errors.ReadOnlyError,
    errors.ClusterDownError,
)


class SlotMigrating(StoreUnavailable):
    """The keys of one command are, for now, on two primaries of a cluster."""

    def __init__(self) -> None:
        super().__init__("a part of it is being moved")


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Database(Protocol):
    """One server, or a cluster.

    A command is sent again when its reply is lost, so every caller must be safe against a repeat.
    A command's first argument is its key. Replies are RESP2, undecoded.
    """

    def call(self, *command: Arg) -> Any: ...

    def batch(self, commands: Sequence[Command]) -> list[Any]: ...

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Arg]) -> Any: ...

    def servers(self) -> Sequence["Server"]:
        """Return each primary, for commands that have no key."""


class _Call:
    def __init__(self, commands: Sequence[Command]) -> None:
        self.commands = commands
        self.replies: list[Any] | None = None  # an error stands in the place of its reply


class Server:
    """One pipelined connection, which all the threads of a process share.

    Calls that arrive while one exchange is under way are sent together in the next. So under load,
    many commands cost one round trip and one fsync.
    """

    def __init__(self, connect: Callable[[], Any]) -> None:
        self.connect = connect
        self._connection: Any = None
        self._waiting: deque[_Call] = deque()
        self._sending = threading.Lock()

    def call(self, *command: Arg) -> Any:
        return self.batch([command])[0]

    def batch(self, commands: Sequence[Command]) -> list[Any]:
        if not commands:
            return []
        last_try, call = time.monotonic() + RETRY_WITHIN_SECONDS, _Call(commands)
        self._waiting.append(call)
        if self._sending.acquire(timeout=RETRY_WITHIN_SECONDS + REPLY_SECONDS):
            try:
                if call.replies is None and time.monotonic() < last_try:
                    self._send_waiting(last_try)
            finally:
                self._sending.release()
        if call.replies is None:
            with suppress(ValueError):
                self._waiting.remove(call)
            raise StoreUnavailable("it does not answer")
        for reply in call.replies:
            if isinstance(reply, Exception):
                raise translate(reply)
        return call.replies

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Arg]) -> Any:
        try:
            return self.call("EVALSHA", script.sha, len(keys), *keys, *args)
        except errors.NoScriptError:
            return self.call("EVAL", script.source, len(keys), *keys, *args)

    def servers(self) -> Sequence["Server"]:
        return [self]

    def close(self) -> None:
        if self._connection:
            self._connection.disconnect()

    def _send_waiting(self, last_try: float) -> None:
        calls = []
        with suppress(IndexError):
            while True:
                calls.append(self._waiting.popleft())
        commands = [command for call in calls for command in call.commands]
        try:
            try:
                replies = self._exchange(commands)
            except (errors.ConnectionError, errors.TimeoutError):
                if time.monotonic() > last_try:
                    raise
                replies = self._exchange(commands)
        except errors.RedisError as error:
            replies = [error] * len(commands)
        unclaimed = iter(replies)
        for call in calls:
            call.replies = list(islice(unclaimed, len(call.commands)))

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        connection = self._connection = self._connection or self.connect()
        # hiredis annotates a command as a tuple of exactly one item.
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]
        try:
            connection.send_packed_command([packed], check_health=False)
            return [_reply(connection) for _ in commands]
        except BaseException:
            connection.disconnect()
            raise


def _reply(connection: Any) -> Any:
    try:
        return connection.read_response()
    except errors.ResponseError as error:
        return error


def translate(error: Exception) -> Exception:
    """Return `StoreUnavailable` if time or an operator can fix the error, else the error itself.

    The library's messages can quote a command, and so a seed: none of their text is passed on.
    """
    text = str(error)
    if isinstance(error, errors.AuthenticationError):
        return StoreUnavailable("it refused the password")
    if isinstance(error, errors.BusyLoadingError):
        return StoreUnavailable("it is loading its data")
    if isinstance(error, errors.OutOfMemoryError) or "'maxmemory'" in text:
        return StoreUnavailable("it is out of memory")
    if isinstance(error, errors.TryAgainError):
        return SlotMigrating()
    if "MISCONF" in text:
        return StoreUnavailable("it cannot write to its disk")
    if isinstance(error, _REFUSES_WRITES) or text.startswith(("BUSY", "NOREPLICAS", "MASTERDOWN")):
        return StoreUnavailable("it takes no writes just now")
    if isinstance(error, errors.ResponseError):
        return error
    return StoreUnavailable("it does not answer")


def scan(db: Database, pattern: str) -> Iterator[str]:
    """Yield every key that matches, some perhaps twice."""
    for server in db.servers():
        for page in pages(server, ("SCAN",), "MATCH", pattern, "COUNT", 2000):
            yield from (key.decode() for key in page)


def pages(db: Database, command: Command, *options: Arg) -> Iterator[list[bytes]]:
    """Yield the replies to SCAN or ZSCAN, from the first cursor to the last."""
    cursor = b""
    while cursor != b"0":
        cursor, page = db.call(*command, cursor or 0, *options)
        yield page
