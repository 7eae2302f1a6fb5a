"""Announcing closed accounts, so that nobody waits for their players."""

from collections.abc import Sequence
from dataclasses import dataclass

from service.announcements import AccessChanged, Announcements, PlayersBanned
from service.storage.admin_log import AdminLog
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task


@dataclass(frozen=True)
class ClosedAccounts:
    log: AdminLog
    announcements: Announcements
    schedule: ScheduleRepository

    def handle(self, tasks: Sequence[Task]) -> None:
        """Announce those of the tasks' accounts that are closed now, and then remove the tasks."""
        closed = self.log.restrictions().closed
        if names := [closed[task.id] for task in tasks if task.id in closed]:
            self.announcements.announce(AccessChanged())
            self.announcements.announce(PlayersBanned(names, are_closed=True))
        self.schedule.remove(*tasks)
