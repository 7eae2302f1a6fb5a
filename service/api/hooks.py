"""What every request gets: an id, CORS headers, one log line and a count."""

import os
import time
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from flask import Flask, Response, g, request

from service.telemetry import metrics
from service.telemetry.logs import log_request

# Any origin may call: the API has no cookies, so a page gains nothing that it did not bring.
_ALWAYS = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "Retry-After, X-Request-Id"),
    ("X-Content-Type-Options", "nosniff"),
]
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Roost-Invite, Cache-Control",
    ),
    ("Access-Control-Max-Age", "86400"),
]
_COMMANDS = "POST /v1/games/{id}/commands"


@dataclass
class Trace:
    """What is logged of a request. A URL could hold anything, so only its pattern is kept."""

    id: str
    began: float
    route: str = "other"
    fields: dict[str, str] = field(default_factory=dict)


def current_trace() -> Trace:
    trace: Trace = g.trace
    return trace


def install(app: Flask) -> None:
    app.before_request(_begin)
    app.after_request(_finish)


def _begin() -> Response | None:
    """Start the request's trace, and answer a CORS preflight."""
    g.trace = Trace(os.urandom(8).hex(), time.perf_counter())
    return Response(status=204, headers=_PREFLIGHT) if request.method == "OPTIONS" else None


def _finish(response: Response) -> Response:
    """Add the common headers, then log and count the request."""
    trace, status = current_trace(), response.status_code
    seconds = time.perf_counter() - trace.began
    response.headers.extend([*_ALWAYS, ("X-Request-Id", trace.id)])
    _counter(trace.route, status).inc()
    if trace.route == _COMMANDS:
        metrics.COMMAND_SECONDS.observe(seconds)
    line = {"request_id": trace.id, "route": trace.route, "status": status}
    log_request({**line, "ms": round(seconds * 1000, 1), **trace.fields})
    return response


@cache
def _counter(route: str, status: int) -> Any:
    return metrics.REQUESTS.labels(route, status)
