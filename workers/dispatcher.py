"""Turns due work into RQ jobs. The due set stays the truth: a lease that runs out is due again."""

import rq

from service.store import due
from service.store.due import Queue
from service.wiring import Service

_BATCHES: dict[Queue, int] = {"clocks": 64, "bots": 32, "search": 8, "ladders": 16}
"""Items a job. An RQ job costs some 60 Redis commands, yet must end well within its lease."""

_JOB_SECONDS = 60


def dispatch(service: Service, queue: Queue, jobs: rq.Queue) -> float:
    """Enqueue one job if anything is due. Returns the seconds until it is worth looking again."""
    upcoming = due.earliest(service.db, queue, _BATCHES[queue])
    now = service.clock.ms()
    ready = [item for at, item in upcoming if at <= now]
    if not ready:
        return min([due.POLL_MS, *(at - now for at, _ in upcoming)]) / 1000
    if leased := due.lease(service.db, queue, ready, now):
        jobs.enqueue(
            "workers.jobs.do_due",
            queue,
            leased,
            description=queue,
            job_timeout=_JOB_SECONDS,
            ttl=_JOB_SECONDS,
            result_ttl=0,
            failure_ttl=3600,
        )
    return 0
