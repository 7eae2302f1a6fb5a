"""Telling a feature that one of its games has ended."""

from dataclasses import dataclass

from domain.table.state import Table
from service.games.endings import GameEndings
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task


@dataclass(frozen=True)
class EndingAnnouncer:
    endings: GameEndings
    schedule: ScheduleRepository

    def announce(self, task: Task, table: Table) -> None:
        """Call the subscriber to a finished game, if it has one, and then remove the task."""
        if subscription := self.endings.subscription_to(table):
            subscription.on_end(table)
        self.schedule.remove(task)
