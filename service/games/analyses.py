"""Getting a finished game's analysis, which a worker computes when it is first asked for."""

import time
from dataclasses import dataclass

from domain.table.state import Table
from service.common.usage import note_work
from service.errors import RequestError
from service.storage.analyses import AnalysisRepository
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.notifications import Notifications
from service.storage.tasks import AnalysisRequest

_MOST_EVENTS = 5000
"""A longer game would keep a worker from all other callers for seconds."""
_WAIT_SECONDS = 3.0
_WORK_AN_EVENT = 10


@dataclass(frozen=True)
class GameAnalyses:
    analyses: AnalysisRepository
    notifications: Notifications
    capacity: Capacity
    clock: Clock

    def find(self, table: Table) -> bytes | None:
        """Return the JSON of a game's analysis, if it is ready. Refuse one that can have none."""
        if not table.result:
            detail = "an analysis shows what each hand was worth, so it is given only after the end"
            raise RequestError("not_finished", detail)
        if table.game.evaluator is None:
            detail = f"{table.game.title} has no evaluator, so its games cannot be analysed"
            raise RequestError("invalid", detail)
        if table.seq > _MOST_EVENTS:
            detail = f"the server analyses games of up to {_MOST_EVENTS} events"
            raise RequestError("invalid", f"{detail}; give this one's replay to `roost analyse`")
        return self.analyses.find(table)

    def request_and_wait(self, table: Table, asker: str) -> bytes:
        """Ask a worker for a game's analysis, in the share of `asker`, and wait a few seconds."""
        if not self.capacity.has_room_for_games():
            detail = "the store is nearly full; give this game's replay to `roost analyse`"
            raise RequestError("unavailable", detail, retry_after=60)
        give_up = time.monotonic() + _WAIT_SECONDS
        with self.notifications.analysis_of(table.id) as listener:
            if self.analyses.request(AnalysisRequest(asker, table.id), self.clock.ms()):
                note_work(table.seq * _WORK_AN_EVENT)
            while not (content := self.analyses.find(table)):
                if self.analyses.has_failed(table.id):
                    detail = "the analysis failed; tell the server's operator this game's id"
                    raise RequestError("internal", detail)
                if (seconds := give_up - time.monotonic()) <= 0 or self.notifications.closed:
                    detail = "the analysis is not ready yet; ask again"
                    raise RequestError("unavailable", detail, retry_after=1)
                listener.wait(seconds)
        return content
