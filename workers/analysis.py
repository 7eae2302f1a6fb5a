"""Analysing finished games, for the callers who have asked."""

import logging
from dataclasses import dataclass

from domain.analysis.report import analyse
from service.errors import StoreUnavailable
from service.storage.analyses import AnalysisRepository
from service.storage.games import GameRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import AnalysisRequest, Task

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class AnalysisTasks:
    games: GameRepository
    analyses: AnalysisRepository
    schedule: ScheduleRepository

    def handle(self, task: Task) -> None:
        """Analyse a game, unless that is done or under way, or its callers have gone.

        The task is removed first, so a game that stops a worker is tried again only on request.
        """
        self.schedule.remove(task)
        game_id = AnalysisRequest.of(task).game_id
        if not (self.analyses.is_wanted(game_id) and self.analyses.claim(game_id)):
            return
        try:
            log = self.games.load(game_id)
            if log and log.table.result and not self.analyses.find(log.table):
                self.analyses.keep(log.table, analyse(log.events(0, log.table.seq)))
        except StoreUnavailable:
            raise
        except Exception:
            _log.exception("the analysis of game %s failed", game_id)
            self.analyses.note_failure(game_id)
        else:
            self.analyses.release(game_id)
