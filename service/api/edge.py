"""What every request gets, outside Flask: an id, CORS, one log line and its count."""

import os
import time
from collections.abc import Iterable
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from service.api.lockstep import lockstep
from service.telemetry import metrics
from service.telemetry.logs import log_request

REQUEST_ID = "roost.request_id"
ROUTE = "roost.route"
NOTES = "roost.notes"

# Any origin may call: the API has no cookies, so a page gains nothing that it did not bring.
_ALWAYS = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "Retry-After, X-Request-Id, Location"),
    ("X-Content-Type-Options", "nosniff"),
]
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Roost-Invite, Cache-Control",
    ),
    ("Access-Control-Max-Age", "86400"),
]
_COMMANDS = "POST /v1/games/{id}/commands"


def edge(app: WSGIApplication) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        request_id = environ[REQUEST_ID] = os.urandom(8).hex()

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            _account(environ, int(status[:3]), time.perf_counter() - began)
            return start_response(
                status, [*headers, *_ALWAYS, ("X-Request-Id", request_id)], exc_info
            )

        if environ["REQUEST_METHOD"] == "OPTIONS":
            start("204 No Content", _PREFLIGHT)
            return []
        with lockstep:
            lockstep.next_stage()
            answer = app(environ, start)
            lockstep.next_stage()
        return answer

    return serve


def _account(environ: WSGIEnvironment, status: int, seconds: float) -> None:
    """Only the route's pattern and checked ids are logged: a URL could hold anything."""
    route = environ.get(ROUTE, "other")
    _counter(route, status).inc()
    if route == _COMMANDS:
        metrics.COMMAND_SECONDS.observe(seconds)
    fields = {
        "request_id": environ[REQUEST_ID],
        "route": route,
        "status": status,
        "ms": round(seconds * 1000, 1),
        **environ.get(NOTES, {}),
    }
    log_request(fields)


@cache
def _counter(route: str, status: int) -> Any:
    return metrics.REQUESTS.labels(route, status)
