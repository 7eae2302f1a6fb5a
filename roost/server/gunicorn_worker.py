"""The gunicorn worker class of a web process. All that Roost changes in gunicorn is here.

gunicorn loads this class through its `worker_class` setting, and nothing is monkey-patched. The
methods overridden below are not all documented, so gunicorn is pinned to one minor version. Run
tests/live/test_guards.py and tests/operations/test_supervision.py when you raise it.
"""

import socket
import time
from functools import partial
from typing import Any

import gevent
from gevent import monkey
from gunicorn import util
from gunicorn.http import errors
from gunicorn.workers.ggevent import GeventWorker

from roost.server.balancing import BalancedServer

_WRITE_TIMEOUT_SECONDS = 10
_SLOWEST_BYTES_PER_SECOND = 50_000

_LARGEST_READ = 64 * 1024  # gunicorn copies the rest of a read again for each kB that it discards
_FREE_READS = 3
_SHARE_FOR_LONG_BODIES = 0.1
_LONGEST_PARSE_SECONDS = 0.01  # a longer time between two reads was spent on other requests
_BYTES_BETWEEN_YIELDS = 256 * 1024
_ONE_LOOP_SECONDS = 1e-6  # unlike a sleep of 0, this lets gevent poll the other sockets

_TOO_LONG = (errors.LimitRequestLine, errors.LimitRequestHeaders)
_SERVER_BUGS = (
    errors.ConfigurationProblem,
    errors.InvalidResponseHeader,
    errors.InvalidResponseHeaderName,
)


class RoostWorker(GeventWorker):  # type: ignore[misc]
    """gunicorn's gevent worker, with eight changes.

    1. A client that does not read its response is dropped (`_ClientSocket.sendall`).
    2. A connection is closed without a TCP reset (`_ClientSocket.close`).
    3. A request that cannot be parsed gets a problem document (`handle_error`).
    4. SIGTERM ends the open streams (`handle_exit`).
    5. A connection that always has data ready does not hold up the others (`handle_request`,
       `_ClientSocket.recv` and `sendall`). gevent switches only when a socket would block.
    6. Connections are spread over the processes (`server_class`).
    7. Requests that arrive together are all read, then all answered, and then all sent, each in one
       write (`handle_request`, `_ClientSocket.sendall`). `./run bench shortcuts` measures the gain.
    8. The logging module keeps its native lock (`patch`).
    """

    def patch(self) -> None:
        """Have gevent patch the process, but for logging's lock, which real threads take too."""
        monkey.patch_thread(logging=False)
        monkey.patch_all(thread=False)
        self.sockets: list[Any] = [socket.socket(fileno=it.sock.detach()) for it in self.sockets]

    def server_class(self, listener: socket.socket, *, spawn: Any, **_: Any) -> BalancedServer:
        """Make the server that accepts connections."""
        counts, serve = self.app.connection_counts, partial(self.handle, listener)
        return BalancedServer(listener, serve, spawn=spawn, counts=counts, index=self.index)

    def handle(self, listener: socket.socket, client: socket.socket, addr: Any) -> None:
        """Serve one connection."""
        super().handle(listener, _ClientSocket(client), addr)

    def handle_request(
        self, listener_name: Any, req: Any, sock: "_ClientSocket", addr: Any
    ) -> None:
        """Serve one request, after the others that are ready. A pipelined one waits for more."""
        gevent.sleep(0 if sock.reads else _ONE_LOOP_SECONDS)
        try:
            super().handle_request(listener_name, req, sock, addr)
        finally:
            sock.flush()
        sock.reads = 0

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Send a problem document. gunicorn would send an HTML page that quotes the request."""
        try:
            client.sendall(_error_response(exc))
        except OSError:
            self.log.debug("The client left before the error response was sent.")

    def handle_exit(self, sig: int, frame: Any) -> None:
        """Stop accepting connections and end the streams, which would otherwise never finish."""
        super().handle_exit(sig, frame)
        gevent.spawn(self.app.end_streams)  # a signal handler must not block


class _ClientSocket:
    """A client's socket, with a time limit on each write and a graceful close."""

    _next_long_read = 0.0  # for all connections together

    def __init__(self, client: socket.socket) -> None:
        self._socket = client
        self.reads = 0  # since the last response
        self._read_at = 0.0  # in processor time
        self._sent = 0
        self._head = b""  # of a response, held to be sent with its body

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)

    def recv(self, size: int) -> bytes:
        """Read. All long bodies together get a small share of the time, even refused ones."""
        self.reads += 1
        if self.reads > _FREE_READS:
            now = time.monotonic()
            parsing = min(time.thread_time() - self._read_at, _LONGEST_PARSE_SECONDS)
            due = max(_ClientSocket._next_long_read, now) + parsing / _SHARE_FOR_LONG_BODIES
            _ClientSocket._next_long_read = due
            gevent.sleep(max(due - now, _ONE_LOOP_SECONDS))
        data = self._socket.recv(min(size, _LARGEST_READ))
        if self.reads >= _FREE_READS:
            self._read_at = time.thread_time()
        return data

    def has_left(self) -> bool:
        """Return whether the client has closed the connection. A long poll asks this."""
        self._socket.settimeout(0)
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        finally:
            self._socket.settimeout(None)

    def sendall(self, data: bytes) -> None:
        """Write, or raise `TimeoutError` if the client reads too slowly. gunicorn then drops it."""
        if not self._head and data.startswith(b"HTTP/1.1 2") and data.endswith(b"\r\n\r\n"):
            self._head = data
            return
        gevent.sleep(0)
        data, self._head = self._head + data, b""
        self._socket.settimeout(_WRITE_TIMEOUT_SECONDS + len(data) / _SLOWEST_BYTES_PER_SECOND)
        self._socket.sendall(data)
        self._socket.settimeout(None)
        self._sent += len(data)
        if self._sent > _BYTES_BETWEEN_YIELDS:
            self._sent = 0
            gevent.sleep(_ONE_LOOP_SECONDS)

    def flush(self) -> None:
        """Send a head that no body has followed."""
        if self._head:
            self.sendall(b"")

    def close(self) -> None:
        """Read what is left of the request, then close, as gunicorn's other workers do.

        Closing with unread data sends a TCP reset, and the client then loses the response.
        """
        util.close_graceful(self._socket)


def _error_response(cause: BaseException) -> bytes:
    """The whole HTTP response for an error that was raised outside the Flask app."""
    # gunicorn imports this module before gevent has patched the process. Flask must come after.
    from service.api.problems import STATUSES, problem_of
    from service.errors import RequestError

    if isinstance(cause, _TOO_LONG):
        error = RequestError("too_large", "the URL or the headers are too long")
    elif isinstance(cause, errors.ParseException) and not isinstance(cause, _SERVER_BUGS):
        error = RequestError("invalid", "the request is not valid HTTP; percent-encode its URL")
    else:
        error = RequestError("internal", "the server has a bug")
    body = problem_of(error)
    head = (
        f"HTTP/1.1 {STATUSES[error.code]} Refused\r\nConnection: close\r\n"
        f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body
