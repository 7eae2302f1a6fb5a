"""Games' clocks: playing timeouts, expiring idle games, and extending waits after an outage."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.ladders.tables import join_deadline
from domain.log.timestamps import to_millis
from domain.table.referee import Referee, expiry
from service.games.planner import clock_task, plan
from service.operations.heartbeat import OUTAGE_MS, Heartbeat
from service.storage.clock import Clock
from service.storage.game_log import GameLog
from service.storage.games import GameChange, GameRepository
from service.storage.heartbeats import Uptime
from service.storage.lateness import LatenessRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Due, Task

_RETRY_IN_OUTAGE_MS = 1000


@dataclass(frozen=True)
class Timeouts:
    heartbeat: Heartbeat
    games: GameRepository
    lateness: LatenessRepository
    clock: Clock
    schedule: ScheduleRepository

    def handle(self, tasks: Sequence[Task]) -> None:
        uptime = self.heartbeat.current_uptime()
        for task in tasks:
            if log := self.games.load(task.id):
                self._check_clock(task, log, uptime)
            else:
                self.schedule.remove(task)

    def _check_clock(self, task: Task, log: GameLog, uptime: Uptime) -> None:
        """Play the timeout or the expiry that is due. If a move comes first, nothing is stored.

        A ladder's game that an entrant has not joined in time is cancelled.
        """
        table, now = log.table, self.clock.now()
        referee = Referee(table, log.secrets.seed, now)
        for since, until in uptime.outages:
            referee.excuse_outage(since, until)
        join_by = join_deadline(table, uptime.outages)
        deadline, late_ms = join_by or referee.table.deadline, None
        if deadline and deadline <= now:
            # Only a heartbeat after the deadline shows that no outage covers it. Wait for one.
            if uptime.last_heartbeat < to_millis(deadline):
                is_down = to_millis(now) - uptime.last_heartbeat > OUTAGE_MS
                again = to_millis(now) + (_RETRY_IN_OUTAGE_MS if is_down else 0)
                self.games.reschedule(table, [Due(task, again)])
                return
            if join_by:
                referee.cancel()
            else:
                referee.time_out()
            late_ms = to_millis(now) - to_millis(deadline)
        elif join_by:
            self.games.reschedule(table, [Due(task, to_millis(join_by))])
            return
        elif not table.result and now >= expiry(referee.table):
            referee.expire()
        if not referee.events:
            self.games.reschedule(table, clock_task(table))
            return
        [is_stored] = self.games.append(
            [GameChange(log, table, referee.events, referee.table)], plan
        )
        if is_stored and late_ms is not None:
            self.lateness.observe(late_ms)
