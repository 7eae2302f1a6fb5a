"""Turning due tasks into jobs. The schedule stays the truth: a task not done falls due again."""

from collections.abc import Callable
from dataclasses import dataclass

from service.storage.clock import Clock
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import POLL_MS, Queue

LEASE_MS = 5000
"""How long a dispatched task is left alone. If its job is lost, it is dispatched again then."""

_TASKS_A_JOB: dict[Queue, int] = {
    "clocks": 64,
    "bots": 32,
    "search": 8,
    "ladders": 16,
    "archive": 16,
}
"""An RQ job costs some 60 Redis commands, so tasks share one. It must end within the lease."""


@dataclass(frozen=True)
class Dispatcher:
    schedule: ScheduleRepository
    clock: Clock
    enqueue: Callable[[Queue, list[str]], None]

    def dispatch(self, queue: Queue) -> float:
        """Enqueue one job if anything is due, and return 0. Else return the seconds to wait."""
        upcoming = self.schedule.earliest(queue, _TASKS_A_JOB[queue])
        now = self.clock.ms()
        due = [task for at, task in upcoming if at <= now]
        if not due:
            return min([POLL_MS, *(at - now for at, _ in upcoming)]) / 1000
        if leased := self.schedule.lease(due, now, now + LEASE_MS):
            self.enqueue(queue, [task.name for task in leased])
        return 0
