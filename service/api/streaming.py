"""Answers that stay open: how many there may be, and how they end."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from flask import Response, request

from domain.errors import TooNew
from service.errors import CorruptLog, RequestError, StoreUnavailable
from service.settings import Settings
from service.telemetry import metrics

MEDIA_TYPE = "text/event-stream"

_HEADERS = [("Cache-Control", "no-store, no-transform"), ("X-Accel-Buffering", "no")]


class OpenStreams:
    """This process's streams and long polls, counted in all and by address."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: Counter[str] = Counter()

    def reserve(self, address: str) -> Callable[[], None]:
        """Count one more stream or long poll. Return the function to call when it ends."""
        most, limits = self._settings.max_streams, self._settings.limits
        if self._open["all"] >= most:
            detail = f"this process has its {most} streams; try again, or poll"
            raise RequestError("unavailable", detail, retry_after=5)
        if limits and self._open[address] >= limits.address_streams:
            detail = f"the limit is {limits.address_streams} streams an address; close one"
            raise RequestError("rate_limited", detail, retry_after=5)
        self._open.update(("all", address))
        metrics.OPEN_STREAMS.inc()

        def release() -> None:
            self._open.subtract(("all", address))
            if not self._open[address]:
                del self._open[address]
            metrics.OPEN_STREAMS.dec()

        return release

    def respond(self, address: str, chunks: Iterator[bytes]) -> Response:
        """Return a response that sends `chunks` as server-sent events."""
        response = Response(_until_error(chunks), headers=_HEADERS, mimetype=MEDIA_TYPE)
        response.call_on_close(self.reserve(address))
        return response


def has_client_left() -> bool:
    """Return whether the current request's connection has been closed, if the server can tell."""
    has_left = getattr(request.environ.get("gunicorn.socket"), "has_left", None)
    return bool(has_left and has_left())


def _until_error(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """End the stream at an error. It cannot carry one, but resuming it gives the reason."""
    with suppress(RequestError, StoreUnavailable, CorruptLog, TooNew):
        yield from chunks
