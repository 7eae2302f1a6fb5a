"""/metrics: this node's counts, and what the store knows of the whole service."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from prometheus_client import REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from service.store import due, keys, lateness
from service.store.database import Unavailable
from service.store.opening import server_at
from service.wiring import Service

_OVERDUE_MS = 1000


def exposition(service: Service) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    registry.register(_StoreCollector(service))
    return generate_latest(registry)


class _StoreCollector(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        is_up = False
        with suppress(Unavailable):
            yield self._overdue()
            yield self._lateness()
            is_up = True
            yield self._queue_depth()
        yield GaugeMetricFamily("roost_store_up", "Whether the store answers.", is_up)

    def _overdue(self) -> Metric:
        meaning = "Games and ladders that have been due for over a second."
        gauge = GaugeMetricFamily("roost_overdue_games", meaning, labels=["queue"])
        before = self._service.clock.ms() - _OVERDUE_MS
        for queue in due.QUEUES:
            gauge.add_metric([queue], due.overdue(self._service.db, queue, before))
        return gauge

    def _lateness(self) -> Metric:
        counts, total_ms = lateness.histogram(self._service.db)
        bounds = [*(str(bound / 1000) for bound in lateness.BOUNDS_MS), "+Inf"]
        return HistogramMetricFamily(
            "roost_timeout_lateness_seconds",
            "How long after its deadline a timeout was played.",
            list(zip(bounds, accumulate(counts), strict=True)),
            total_ms / 1000,
        )

    def _queue_depth(self) -> Metric:
        gauge = GaugeMetricFamily("roost_queue_depth", "Jobs waiting in RQ.", labels=["queue"])
        url = self._service.settings.queue_url
        apart = server_at(url) if url else None
        try:
            lengths = [("LLEN", f"rq:queue:{keys.rq_queue(queue)}") for queue in due.QUEUES]
            depths = (apart or self._service.db).batch(lengths)
        finally:
            if apart:
                apart.close()
        for queue, depth in zip(due.QUEUES, depths, strict=True):
            gauge.add_metric([queue], depth)
        return gauge
