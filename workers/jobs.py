"""The one RQ job. Queued jobs name it as `workers.jobs.do_due`, so that name must stay."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar

from service.errors import StoreUnavailable
from service.storage.tasks import Queue

RUN_TASKS: ContextVar[Callable[[Queue, list[str]], None]] = ContextVar("run_tasks")
"""Set by the worker process, so that its cache of games lasts from job to job."""


def do_due(queue: Queue, names: list[str]) -> None:
    # Without the store there is nothing to do but let the leases run out.
    with suppress(StoreUnavailable):
        RUN_TASKS.get()(queue, names)
