"""Running tasks through their handlers. A task that is lost, late or repeated does no harm."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from service.errors import ArchiveUnavailable, StoreUnavailable
from service.storage.clock import Clock
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Queue, Task, TaskKind

Handler = Callable[[Task], None]
"""Does what is due for a task now, and then reschedules or removes the task."""

_RETRY_FAILURE_MS = 60_000
_RETRY_ARCHIVE_MS = 5000

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class TaskRunner:
    handlers: Mapping[tuple[Queue, TaskKind], Handler]
    before_job: Mapping[Queue, Callable[[], None]]
    schedule: ScheduleRepository
    clock: Clock

    def run(self, queue: Queue, names: Sequence[str]) -> None:
        """Run the tasks of one job. One that fails is postponed, and holds up no other."""
        if prepare := self.before_job.get(queue):
            prepare()
        for task in (Task.named(queue, name) for name in names):
            try:
                self.handlers[queue, task.kind](task)
            except ArchiveUnavailable as error:
                _log.warning("%s in the %s queue must wait: %s", task.name, queue, error)
                self.schedule.postpone(task, self.clock.ms() + _RETRY_ARCHIVE_MS)
                if queue == "archive":
                    raise  # the job's other tasks would fail too
            except StoreUnavailable:
                raise
            except Exception:
                message = "%s failed in the %s queue, and is put off for a minute"
                _log.exception(message, task.name, queue)
                self.schedule.postpone(task, self.clock.ms() + _RETRY_FAILURE_MS)
