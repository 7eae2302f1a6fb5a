"""The tasks of ladders: starting games, and recording the rulings on their disputes."""

from dataclasses import dataclass

from service.ladders.rulings import LadderRulings
from service.ladders.scheduler import LadderScheduler
from service.storage.games import GameRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task


@dataclass(frozen=True)
class LadderTasks:
    scheduler: LadderScheduler
    rulings: LadderRulings
    games: GameRepository
    schedule: ScheduleRepository

    def start_games(self, task: Task) -> None:
        self.scheduler.start_games(task.id)

    def record_rulings(self, task: Task) -> None:
        if log := self.games.load(task.id):
            self.rulings.record(log.table)
        else:
            self.schedule.remove(task)
