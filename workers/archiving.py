"""Moving finished games to the archive."""

import time
from dataclasses import dataclass

from domain.audit import audit
from domain.log.timestamps import to_millis
from service.errors import ArchiveUnavailable
from service.storage.audits import AuditRepository
from service.storage.clock import Clock
from service.storage.game_log import GameLog
from service.storage.game_mover import GameMover
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task

_PAUSE_SECONDS = 1


@dataclass(frozen=True)
class Archiving:
    mover: GameMover
    audits: AuditRepository
    schedule: ScheduleRepository
    clock: Clock
    after_seconds: int

    def handle(self, task: Task) -> None:
        """Audit a game and move it, if it has been finished for long enough."""

        def is_ready(log: GameLog) -> bool:
            table = log.table
            if not table.result:
                self.schedule.remove(task)
                return False
            if (due := to_millis(table.at) + self.after_seconds * 1000) > self.clock.ms():
                self.schedule.postpone(task, due)
                return False
            if not self.audits.has_passed(log) and not audit(log.events(0, table.seq)):
                log.audited = log.digest()
            return True

        try:
            if not self.mover.move(task.id, is_ready):
                self.schedule.remove(task)
        except ArchiveUnavailable:
            time.sleep(_PAUSE_SECONDS)  # or a long backlog would be audited again and again
            raise
