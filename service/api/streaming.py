"""Answers that stay open: how many there may be, and how they end."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress

from flask import Response, request

from domain.errors import TooNew
from service.errors import CorruptLog, RequestError, StoreUnavailable
from service.games.game_feed import WAKE_SECONDS, WentBack
from service.settings import Settings
from service.telemetry import metrics

MEDIA_TYPE = "text/event-stream"

_HEADERS = [("Cache-Control", "no-store, no-transform"), ("X-Accel-Buffering", "no")]
_HEARTBEAT = b": heartbeat\n\n"
_RESET = b"event: reset\n\n"
"""It has no data, so a client that does not know it sees only that the stream ends."""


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


def event_stream(chunks: Generator[bytes, None, None]) -> Response:
    """Return a response that sends `chunks`. An empty one is a chance to send a heartbeat."""
    return Response(_as_stream(chunks), headers=_HEADERS, mimetype=MEDIA_TYPE)


def has_client_left() -> bool:
    """Return whether the current request's connection has been closed, if the server can tell."""
    has_left = getattr(request.environ.get("gunicorn.socket"), "has_left", None)
    return bool(has_left and has_left())


def _as_stream(chunks: Generator[bytes, None, None]) -> Iterator[bytes]:
    """Add heartbeats, and end at an error. A stream cannot carry one, but resuming gives it."""
    with closing(chunks), suppress(RequestError, StoreUnavailable, CorruptLog, TooNew):
        wrote_at = float("-inf")
        try:
            for chunk in chunks:
                if chunk or time.monotonic() - wrote_at > WAKE_SECONDS / 2:
                    yield chunk or _HEARTBEAT
                    wrote_at = time.monotonic()
        except WentBack:
            yield _RESET
