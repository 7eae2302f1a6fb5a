"""Health and metrics."""

from typing import Literal, TypedDict

from flask import Response

from service.api.routing import Call, Routes
from service.telemetry.monitoring import exposition
from service.work import timekeeping

routes = Routes("Operations")


class Health(TypedDict):
    status: Literal["ok"]


@routes.add("GET /healthz", Health, cost=0)
def alive(call: Call) -> Health:
    """Whether this process is alive."""
    return {"status": "ok"}


@routes.add("GET /readyz", Health, cost=0, refusals=(503,))
def ready(call: Call) -> Health:
    """Whether this process can write to the store."""
    timekeeping.beat(call.service)
    return {"status": "ok"}


@routes.add("GET /metrics", "text/plain", cost=0)
def metrics(call: Call) -> Response:
    """Metrics for Prometheus."""
    return Response(
        exposition(call.service), content_type="text/plain; version=0.0.4; charset=utf-8"
    )
