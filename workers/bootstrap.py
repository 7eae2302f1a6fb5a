"""The table of handlers: which code runs each kind of task. Only entry points import this."""

from collections.abc import Callable, Sequence

from service.bootstrap import Service
from service.storage.tasks import Queue, Task, TaskKind
from workers.analysis import AnalysisTasks
from workers.archiving import Archiving
from workers.bot_turns import BotTurns
from workers.closed_accounts import ClosedAccounts
from workers.game_tasks import GameTasks
from workers.handlers import Handler, TaskRunner
from workers.ladders import LadderTasks
from workers.timeouts import Timeouts


def task_runner(service: Service) -> TaskRunner:
    store = service.store
    games, schedule, clock = store.games, store.schedule, store.clock
    timeouts = Timeouts(service.heartbeat, games, store.lateness, clock, schedule)
    game_tasks = GameTasks(games, schedule, BotTurns(games, clock), service.announcements)
    ladders = LadderTasks(service.ladder_scheduler, service.ladder_rulings, games, schedule)
    waits = service.settings.archive_after, service.settings.overlap_seconds
    archiving = Archiving(store.game_mover, store.audits, schedule, clock, *waits)
    analysis = AnalysisTasks(games, store.analyses, schedule)
    closed = ClosedAccounts(store.admin_log, service.announcements, schedule)
    handlers: dict[tuple[Queue, TaskKind], Handler] = {
        ("clocks", "game"): timeouts.handle,
        ("bots", "game"): game_tasks.handle,
        ("search", "game"): game_tasks.handle,
        ("ladders", "game"): game_tasks.handle,
        ("ladders", "ladder"): _one_by_one(ladders.start_games),
        ("ladders", "disputes"): _one_by_one(ladders.record_rulings),
        ("ladders", "account"): closed.handle,
        ("archive", "game"): _one_by_one(archiving.handle),
        ("analysis", "request"): _one_by_one(analysis.handle),
    }
    return TaskRunner(handlers, schedule, clock)


def _one_by_one(handle: Callable[[Task], None]) -> Handler:
    def handler(tasks: Sequence[Task]) -> None:
        for task in tasks:
            handle(task)

    return handler
