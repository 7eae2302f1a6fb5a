"""Running tasks through their handlers. A task that is lost, late or repeated does no harm."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from service.errors import ArchiveUnavailable, is_outage
from service.storage.clock import Clock
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import LONGEST_RETRY_MS, Queue, Task, TaskKind

Handler = Callable[[Sequence[Task]], None]
"""Does what is due now for tasks of one kind, and then reschedules or removes them."""

_RETRY_ARCHIVE_MS = 5000

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class TaskRunner:
    handlers: Mapping[tuple[Queue, TaskKind], Handler]
    schedule: ScheduleRepository
    clock: Clock

    def run(self, queue: Queue, names: Sequence[str]) -> None:
        """Run the tasks of one job. One that fails is postponed, and holds up no other."""
        by_kind: defaultdict[TaskKind, list[Task]] = defaultdict(list)
        for task in (Task.named(queue, name) for name in names):
            by_kind[task.kind].append(task)
        for kind, tasks in by_kind.items():
            self._run_together(self.handlers[queue, kind], tasks)

    def _run_together(self, handler: Handler, tasks: Sequence[Task]) -> None:
        """If several tasks fail together, run each alone to find the one at fault."""
        try:
            handler(tasks)
        except Exception as error:
            if is_outage(error):
                raise
            if len(tasks) == 1:
                self._postpone(tasks[0], error)
                return
            for task in tasks:
                self._run_together(handler, [task])

    def _postpone(self, task: Task, error: Exception) -> None:
        if isinstance(error, ArchiveUnavailable):
            message = "%s in the %s queue must wait, as the archive is unavailable (%s)"
            _log.warning(message, task.name, task.queue, error.reason)
            self.schedule.retry(task, self.clock.ms() + _RETRY_ARCHIVE_MS)
            if task.queue == "archive":
                raise error  # the job's other tasks would fail too
        else:
            message = "%s failed in the %s queue, and is put off for a minute"
            _log.error(message, task.name, task.queue, exc_info=error)
            self.schedule.retry(task, self.clock.ms() + LONGEST_RETRY_MS)
