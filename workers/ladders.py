"""The tasks of ladders: starting games, and recording the rulings on their disputes."""

from dataclasses import dataclass

from service.ladders.rulings import LadderRulings
from service.ladders.scheduler import LadderScheduler
from service.storage.game_log import GameLog
from service.storage.tasks import Task


@dataclass(frozen=True)
class LadderTasks:
    scheduler: LadderScheduler
    rulings: LadderRulings

    def start_games(self, task: Task) -> None:
        self.scheduler.start_games(task.id)

    def record_rulings(self, task: Task, log: GameLog) -> None:
        self.rulings.record(log.table)
