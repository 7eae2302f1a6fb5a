"""Health and metrics."""

from typing import Literal, TypedDict

from flask import Response

from service.api.routing import ApiBlueprint
from service.operations.heartbeat import Heartbeat
from service.operations.monitoring import Monitoring

blueprint = ApiBlueprint("Operations", __name__)


class Health(TypedDict):
    status: Literal["ok"]


@blueprint.add("GET /healthz", Health, cost=0)
def alive() -> Health:
    """Whether this process is alive."""
    return {"status": "ok"}


@blueprint.add("GET /readyz", Health, cost=0, errors=(503,))
def ready(heartbeat: Heartbeat) -> Health:
    """Whether this process can write to the store."""
    heartbeat.beat()
    return {"status": "ok"}


@blueprint.add("GET /metrics", "text/plain", cost=0)
def metrics(monitoring: Monitoring) -> Response:
    """Metrics for Prometheus."""
    return Response(monitoring.page(), content_type="text/plain; version=0.0.4; charset=utf-8")
