"""The gunicorn worker class of a web process. All that Roost changes in gunicorn is here.

gunicorn loads this class through its `worker_class` setting, and nothing is monkey-patched. The
methods overridden below are not all documented, so gunicorn is pinned to one minor version. Run
tests/live/test_guards.py and tests/operations/test_supervision.py when you raise it.
"""

import socket
from typing import Any

import gevent
from gunicorn import util
from gunicorn.http import errors
from gunicorn.workers.ggevent import GeventWorker

_WRITE_TIMEOUT_SECONDS = 10
_SLOWEST_BYTES_PER_SECOND = 50_000

_TOO_LONG = (errors.LimitRequestLine, errors.LimitRequestHeaders)
_SERVER_BUGS = (
    errors.ConfigurationProblem,
    errors.InvalidResponseHeader,
    errors.InvalidResponseHeaderName,
)


class RoostWorker(GeventWorker):  # type: ignore[misc]
    """gunicorn's gevent worker, with four changes.

    1. A client that does not read its response is dropped (`_ClientSocket.sendall`).
    2. A connection is closed without a TCP reset (`_ClientSocket.close`).
    3. A request that cannot be parsed gets a problem document (`handle_error`).
    4. SIGTERM ends the open streams (`handle_exit`).
    """

    def handle(self, listener: socket.socket, client: socket.socket, addr: Any) -> None:
        """Serve one connection."""
        super().handle(listener, _ClientSocket(client), addr)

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

    def __init__(self, client: socket.socket) -> None:
        self._socket = client

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)

    def sendall(self, data: bytes) -> None:
        """Write, or raise `TimeoutError` if the client reads too slowly. gunicorn then drops it."""
        self._socket.settimeout(_WRITE_TIMEOUT_SECONDS + len(data) / _SLOWEST_BYTES_PER_SECOND)
        self._socket.sendall(data)
        self._socket.settimeout(None)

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
