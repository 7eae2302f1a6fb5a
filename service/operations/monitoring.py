"""The page of metrics: this node's counts, and what the store knows of the whole service."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from service.errors import StoreUnavailable
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.heartbeats import HeartbeatRepository
from service.storage.job_queues import JobQueues
from service.storage.lateness import BOUNDS_MS, LatenessRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import QUEUES


@dataclass(frozen=True)
class Monitoring(Collector):
    schedule: ScheduleRepository
    lateness: LatenessRepository
    job_queues: JobQueues
    heartbeats: HeartbeatRepository
    capacity: Capacity
    clock: Clock

    def page(self) -> bytes:
        """Return all metrics, in Prometheus's text format."""
        registry = CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(REGISTRY)
        registry.register(self)
        return generate_latest(registry)

    def collect(self) -> Iterator[Metric]:
        """Yield the metrics that are read from the store."""
        is_up = False
        with suppress(StoreUnavailable):
            yield self._overdue()
            yield self._lateness()
            yield from self._memory()
            self.heartbeats.is_fully_writable()  # it raises if the store refuses writes
            is_up = True
            yield self._queue_depth()
        yield GaugeMetricFamily("roost_store_up", "Whether the store takes writes.", is_up)

    def _overdue(self) -> Metric:
        meaning = "Games and ladders that have been due for over a second."
        gauge = GaugeMetricFamily("roost_overdue_games", meaning, labels=["queue"])
        for queue in QUEUES:
            if queue != "analysis":  # no game waits for one
                gauge.add_metric([queue], self.schedule.count_overdue(queue, self.clock.ms()))
        return gauge

    def _memory(self) -> Iterator[Metric]:
        used, limit = self.capacity.memory()
        yield GaugeMetricFamily("roost_store_memory_bytes", "The fullest primary's memory.", used)
        yield GaugeMetricFamily("roost_store_memory_limit_bytes", "Its maxmemory, or 0.", limit)

    def _lateness(self) -> Metric:
        counts, total_ms = self.lateness.histogram()
        bounds = [*(str(bound / 1000) for bound in BOUNDS_MS), "+Inf"]
        return HistogramMetricFamily(
            "roost_timeout_lateness_seconds",
            "How long after its deadline a timeout was played.",
            list(zip(bounds, accumulate(counts), strict=True)),
            total_ms / 1000,
        )

    def _queue_depth(self) -> Metric:
        gauge = GaugeMetricFamily("roost_queue_depth", "Jobs waiting in RQ.", labels=["queue"])
        for queue, length in self.job_queues.lengths().items():
            gauge.add_metric([queue], length)
        return gauge
