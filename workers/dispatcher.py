"""Turning due tasks into jobs. The schedule stays the truth: a task not done falls due again."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from service.storage.clock import Clock
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import LEASE_MS, POLL_MS, Queue, Task
from workers.task_choice import JobSize, TaskChooser

_JOB_SIZES: dict[Queue, JobSize] = {
    "clocks": JobSize(64, 64),
    "bots": JobSize(32, 4),
    "search": JobSize(2, 1),
    "ladders": JobSize(16, 16),
    "archive": JobSize(16, 16),
    "analysis": JobSize(1, 1),
}
"""How many tasks are taken at once. They share round trips, but a person may wait for them."""

_SHARED: tuple[Queue, ...] = ("bots", "search", "ladders", "analysis")
"""The queues that are shared by their tasks' owners. The others go by time alone."""


@dataclass(frozen=True)
class Dispatcher:
    schedule: ScheduleRepository
    clock: Clock
    enqueue: Callable[[Queue, list[str]], None]
    _choosers: dict[Queue, TaskChooser] = field(default_factory=lambda: defaultdict(TaskChooser))

    def dispatch(self, queue: Queue) -> float:
        """Enqueue one job if anything is due, and return 0. Else return the seconds to wait."""
        upcoming = self.schedule.earliest(queue, _JOB_SIZES[queue].tasks)
        now = self.clock.ms()
        due = [task for at, task in upcoming if at <= now]
        if not due:
            return min([POLL_MS, *(at - now for at, _ in upcoming)]) / 1000
        if queue in _SHARED:
            due = self._fair_share(queue, due, now)
        if leased := self.schedule.lease(due, now, now + LEASE_MS):
            self.enqueue(queue, [task.name for task in leased])
        return 0

    def _fair_share(self, queue: Queue, earliest: list[Task], now: int) -> list[Task]:
        size = _JOB_SIZES[queue]
        due = self.schedule.due(queue, now) if len(earliest) == size.tasks else earliest
        return self._choosers[queue].choose(due, self.schedule.owners(due), size)
