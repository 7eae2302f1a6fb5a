"""Changes to how gunicorn writes to a client. Its version is pinned for their sake."""

from typing import Any

from gunicorn import util
from gunicorn.http import wsgi

from domain.errors import RuleViolation
from service.api.problems import STATUSES, problem_of

_SECONDS_TO_TAKE = 10
_SLOWEST_BYTES_A_SECOND = 50_000


class _Reply(wsgi.Response):  # type: ignore[misc]
    """A client that does not read is dropped; and an answer's head and body go in one packet."""

    headers_sent: bool

    def write(self, arg: bytes) -> None:
        if self.headers_sent or self._omits_body or self.response_length != len(arg):
            super().write(arg)
        else:
            lines = self.default_headers() + [f"{name}: {text}\r\n" for name, text in self.headers]
            self.headers_sent, self.sent = True, len(arg)
            self._send(b"%b\r\n%b" % ("".join(lines).encode("latin-1"), arg))

    def _emit_body(self, data: bytes) -> None:
        self._send(b"%X\r\n%b\r\n" % (len(data), data) if self.chunked else data)

    def _send(self, data: bytes) -> None:
        self.sock.settimeout(_SECONDS_TO_TAKE + len(data) / _SLOWEST_BYTES_A_SECOND)
        if (sent := self.sock.send(data)) < len(data):
            self.sock.sendall(memoryview(data)[sent:])
        self.sock.settimeout(None)


def _refuse_unparsed(sock: Any, status: int, reason: str, message: str) -> None:
    """gunicorn's own answer is a web page, which quotes the request."""
    if status in (413, 414, 431):
        refusal = RuleViolation("too_large", "the URL or the headers are too long")
    elif status == 500:
        refusal = RuleViolation("internal", "the server has a bug")
    else:
        refusal = RuleViolation("invalid", "the request is not valid HTTP; percent-encode its URL")
    body = problem_of(refusal)
    head = (
        f"HTTP/1.1 {STATUSES[refusal.code]} Refused\r\nConnection: close\r\n"
        f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    util.write_nonblock(sock, head.encode() + body)


def install() -> None:
    wsgi.Response, util.write_error = _Reply, _refuse_unparsed
    # As its other workers do: closing with a request half read sends a reset, losing the answer.
    util.close = util.close_graceful
