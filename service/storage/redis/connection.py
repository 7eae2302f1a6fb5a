"""Sending commands to one Redis server, with a bounded wait and one kind of failure."""

import hashlib
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

from hiredis import pack_command
from redis import exceptions as errors

from service.errors import StoreUnavailable
from service.storage.redis.failures import LOADING, NO_ANSWER, NotReplicated, is_demotion, translate
from service.storage.redis.replicas import ReplicaWait

Arg = str | bytes | int
RedisCommand = tuple[Arg, ...]

REPLY_SECONDS = 1.2
RETRY_WITHIN_SECONDS = 1.4
"""No attempt begins later than this, so that a caller has an answer or a 503 within 3 s."""

_MOST_RESTARTS = 5

_REQUIRE_RIGHT = """
local function require_right(...)
  if redis.acl_check_cmd and not redis.acl_check_cmd(...) then
    error({err = 'NOPERM the user may not run ' .. ...})
  end
end
"""


class Script:
    """A Lua script. Redis does not undo one that fails, so it must not fail after its first write.

    It can call `require_right(command...)` beforehand, for each command that follows that write.
    """

    def __init__(self, source: str) -> None:
        source = _REQUIRE_RIGHT + source if "require_right(" in source else source
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Database(Protocol):
    """One server, or a cluster.

    A command is sent again when its reply is lost, so every caller must be safe against a repeat.
    A command is routed by its first key. Replies are RESP2, undecoded.
    """

    def call(self, *command: Arg) -> Any: ...

    def batch(self, commands: Sequence[RedisCommand]) -> list[Any]: ...

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Arg]) -> Any: ...

    def servers(self) -> Sequence["Server"]:
        """Return each primary, for commands that have no key."""

    def owner_of(self, key: str) -> Hashable:
        """Return what names the primary that has a key."""

    def epoch(self) -> Hashable:
        """Return a value that changes when a partition is reached over a new connection.

        Only then can its data have gone back, by a fail-over or a restore.
        """


class _Call:
    def __init__(self, commands: Sequence[RedisCommand]) -> None:
        self.commands = commands
        self.replies: list[Any] | None = None  # an error stands in the place of its reply


class Server:
    """One pipelined connection, which all the threads of a process share.

    Calls that arrive while one exchange is under way are sent together in the next. So under load,
    many commands cost one round trip and one fsync, and one wait for the replicas.
    """

    def __init__(self, connect: Callable[..., Any], replicas: ReplicaWait | None = None) -> None:
        self.connect = connect
        self._replicas = replicas
        self._connections_made = 0
        self._connection: Any = None
        self._waiting: deque[_Call] = deque()
        self._is_sending = False
        self._exchange_ended = threading.Condition()

    def call(self, *command: Arg) -> Any:
        return self.batch([command])[0]

    def batch(self, commands: Sequence[RedisCommand]) -> list[Any]:
        if not commands:
            return []
        last_try, call = time.monotonic() + RETRY_WITHIN_SECONDS, _Call(commands)
        self._waiting.append(call)
        if self._becomes_sender(call, last_try):
            try:
                self._send_waiting(last_try)
            finally:
                with self._exchange_ended:
                    self._is_sending = False
                    self._exchange_ended.notify_all()
        if call.replies is None:
            with suppress(ValueError):
                self._waiting.remove(call)
            raise StoreUnavailable(NO_ANSWER)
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

    def owner_of(self, key: str) -> Hashable:
        return None

    def epoch(self) -> Hashable:
        return self._connections_made

    def close(self) -> None:
        if self._connection:
            self._connection.disconnect()

    def _becomes_sender(self, call: _Call, last_try: float) -> bool:
        """Wait until a call is answered, or the connection is free. Say whether to send it now.

        A caller that has its answer does not wait for the connection. Otherwise a request with
        many calls would hold up all the others until its last.
        """
        with self._exchange_ended:
            self._exchange_ended.wait_for(
                lambda: call.replies is not None or not self._is_sending,
                RETRY_WITHIN_SECONDS + REPLY_SECONDS,
            )
            if call.replies is not None or self._is_sending or time.monotonic() >= last_try:
                return False
            self._is_sending = True
            return True

    def _send_waiting(self, last_try: float) -> None:
        calls = []
        with suppress(IndexError):
            while True:
                calls.append(self._waiting.popleft())
        commands = [command for call in calls for command in call.commands]
        try:
            try:
                replies = self._attempt(commands)
                try_again = any(map(is_demotion, replies))
            except (errors.ConnectionError, errors.TimeoutError) as error:
                replies, try_again = [error] * len(commands), True
            if try_again and time.monotonic() <= last_try:
                replies = self._attempt(commands)
        except errors.RedisError as error:
            replies = [error] * len(commands)
        unclaimed = iter(replies)
        for call in calls:
            call.replies = list(islice(unclaimed, len(call.commands)))

    def _attempt(self, commands: Sequence[RedisCommand]) -> list[Any]:
        """Send commands once. Leave a server that may no longer be the primary."""
        self._connection = self._connection or self.connect()
        if not self._connection.is_connected:
            self._connection.connect()
            self._connections_made += 1
            if self._replicas:
                self._replicas.forget_server()
        if self._replicas:
            replies = self._replicas.confirmed(self._exchange, commands)
        else:
            replies = self._exchange(commands)
        if any(_may_be_replaced(reply) for reply in replies if isinstance(reply, Exception)):
            self.close()
        return replies

    def _exchange(self, commands: Sequence[RedisCommand]) -> list[Any]:
        connection = self._connection
        # hiredis annotates a command as a tuple of exactly one item.
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]
        try:
            connection.send_packed_command([packed], check_health=False)
            return [_reply(connection) for _ in commands]
        except BaseException:
            connection.disconnect()
            raise


class PatientServer(Server):
    """A server that may be restarted at any time, for a caller that can wait for that."""

    def __init__(self, connect: Callable[..., Any], ensure_running: Callable[[], None]) -> None:
        """`ensure_running` returns once the server answers again, or raises."""
        super().__init__(connect)
        self._ensure_running = ensure_running

    def batch(self, commands: Sequence[RedisCommand]) -> list[Any]:
        for _ in range(_MOST_RESTARTS):
            try:
                return super().batch(commands)
            except StoreUnavailable as error:
                if error.cause not in (NO_ANSWER, LOADING):
                    raise
            self._ensure_running()
        return super().batch(commands)


def _reply(connection: Any) -> Any:
    try:
        return connection.read_response()
    except errors.ResponseError as error:
        return error


def _may_be_replaced(error: Exception) -> bool:
    """A primary that has been replaced is first left by its replicas, and then demoted."""
    return isinstance(error, NotReplicated) or is_demotion(error) or "NOREPLICAS" in str(error)


def run_many(
    db: Database, script: Script, calls: Sequence[tuple[Sequence[str], Sequence[Arg]]]
) -> list[Any]:
    """Run a script for each pair of keys and arguments, in one round trip and with one fsync."""
    try:
        return db.batch([("EVALSHA", script.sha, len(keys), *keys, *args) for keys, args in calls])
    except errors.NoScriptError:
        return [db.run(script, keys, args) for keys, args in calls]


def scan(db: Database, pattern: str) -> Iterator[str]:
    """Yield every key that matches, some perhaps twice."""
    for server in db.servers():
        for page in pages(server, ("SCAN",), "MATCH", pattern, "COUNT", 2000):
            yield from (key.decode() for key in page)


def pages(db: Database, command: RedisCommand, *options: Arg) -> Iterator[list[bytes]]:
    """Yield the replies to SCAN or ZSCAN, from the first cursor to the last.

    A cursor means nothing to a server that has restarted or taken over, and would skip keys there.
    So after a new connection the scan begins again.
    """
    cursor, epoch = b"", db.epoch()
    while cursor != b"0":
        following, page = db.call(*command, cursor or 0, *options)
        before, epoch = epoch, db.epoch()
        cursor = b"" if cursor and epoch != before else following
        yield page
