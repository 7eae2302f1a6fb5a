"""The tasks of ladders: starting games, and voiding a game after an upheld dispute."""

from dataclasses import dataclass

from service.ladders.scheduler import LadderScheduler
from service.storage.game_log import GameLog
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task


@dataclass(frozen=True)
class LadderTasks:
    scheduler: LadderScheduler
    schedule: ScheduleRepository

    def start_games(self, task: Task) -> None:
        self.scheduler.start_games(task.id)

    def void_game(self, task: Task, log: GameLog) -> None:
        self.scheduler.void_game(log.table)
        self.schedule.remove(task)
