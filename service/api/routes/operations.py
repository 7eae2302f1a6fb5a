"""Health and metrics."""

from typing import Literal, TypedDict

from flask import Response

from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.use_cases import UseCases

blueprint = ApiBlueprint("Operations", __name__)


class Health(TypedDict):
    status: Literal["ok"]


@blueprint.add("GET /healthz", Health, cost=0)
def alive(call: Call, uses: UseCases) -> Health:
    """Whether this process is alive."""
    return {"status": "ok"}


@blueprint.add("GET /readyz", Health, cost=0, errors=("unavailable",))
def ready(call: Call, uses: UseCases) -> Health:
    """Whether this process can write to the store."""
    uses.heartbeat.beat()
    return {"status": "ok"}


@blueprint.add("GET /metrics", "text/plain", cost=0)
def metrics(call: Call, uses: UseCases) -> Response:
    """Metrics for Prometheus."""
    return Response(uses.monitoring.page(), content_type="text/plain; version=0.0.4; charset=utf-8")
