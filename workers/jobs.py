"""The one RQ job."""

from contextlib import suppress
from contextvars import ContextVar

from service.store.database import Unavailable
from service.store.due import Queue
from service.wiring import Service
from service.work import chores

SERVICE: ContextVar[Service] = ContextVar("service")
"""Set by the worker, whose cache of games then lasts from job to job."""


def do_due(queue: Queue, items: list[str]) -> None:
    # Without the store there is nothing to do but let the leases run out.
    with suppress(Unavailable):
        chores.do(SERVICE.get(), queue, items)
