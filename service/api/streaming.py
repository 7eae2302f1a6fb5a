"""Answers that stay open: how many there may be, and how they end."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from flask import Response, current_app

from domain.errors import RuleViolation
from service.api.routing import Call
from service.store.game_logs import CorruptLog
from service.telemetry import metrics

MEDIA_TYPE = "text/event-stream"

_HEADERS = [("Cache-Control", "no-store, no-transform"), ("X-Accel-Buffering", "no")]


def hold_place(call: Call) -> Callable[[], None]:
    """Count one more stream or long poll in this process, and give the function that ends it."""
    held: Counter[str] = current_app.extensions.setdefault("roost.streams", Counter())
    settings, address = call.service.settings, call.address
    if held["all"] >= settings.max_streams:
        detail = f"this process has its {settings.max_streams} streams; try again, or poll"
        raise RuleViolation("unavailable", detail, retry_after=5)
    if settings.limits and held[address] >= settings.limits.address_streams:
        detail = f"the limit is {settings.limits.address_streams} streams an address; close one"
        raise RuleViolation("rate_limited", detail, retry_after=5)
    held.update(("all", address))
    metrics.OPEN_STREAMS.inc()

    def release() -> None:
        held.subtract(("all", address))
        if not held[address]:
            del held[address]
        metrics.OPEN_STREAMS.dec()

    return release


def event_stream(call: Call, chunks: Iterator[bytes]) -> Response:
    response = Response(_until_refused(chunks), headers=_HEADERS, mimetype=MEDIA_TYPE)
    response.call_on_close(hold_place(call))
    return response


def _until_refused(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A stream has no way to carry an error. It ends, and resuming it gives the reason."""
    with suppress(RuleViolation, CorruptLog):
        yield from chunks
