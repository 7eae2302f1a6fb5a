"""Moving finished games to the archive."""

import time
from dataclasses import dataclass

from domain.log.timestamps import to_millis
from roost.evidence.verifier.log import audit
from service.errors import ArchiveUnavailable
from service.storage.audits import AuditRepository
from service.storage.clock import Clock
from service.storage.game_mover import GameMover, StoredGame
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
    overlap_seconds: int

    def handle(self, task: Task) -> None:
        """Move a game if it has been finished for long enough, or say when to look again."""
        stored = self.mover.read(task.id)
        if not (stored and stored.log.table.result):
            self.schedule.remove(task)
            return
        due = to_millis(stored.log.table.at) + self.after_seconds * 1000
        if again_at := due if due > self.clock.ms() else self._audit_and_move(stored):
            self.schedule.postpone(task, again_at)

    def _audit_and_move(self, stored: StoredGame) -> int | None:
        log = stored.log
        has_passed = self.audits.has_passed(log) or not audit(log.events(0, log.table.seq))
        log.audited = log.digest() if has_passed else None
        try:
            due = self.mover.move(stored, self.clock.ms(), self.overlap_seconds * 1000)
        except ArchiveUnavailable:
            time.sleep(_PAUSE_SECONDS)  # or a long backlog would be audited again and again
            raise
        if due and has_passed:
            self.audits.note_pass(log)
        return due
