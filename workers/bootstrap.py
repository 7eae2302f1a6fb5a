"""The table of handlers: which code runs each kind of task. Only entry points import this."""

from collections.abc import Callable

from service.bootstrap import Service
from service.storage.game_log import GameLog
from service.storage.tasks import Queue, Task, TaskKind
from workers.archiving import Archiving
from workers.bot_turns import BotTurns
from workers.endings import EndingAnnouncer
from workers.handlers import Handler, TaskRunner
from workers.ladders import LadderTasks
from workers.timeouts import Timeouts


def task_runner(service: Service) -> TaskRunner:
    store, writer, planner = service.store, service.game_writer, service.planner
    timeouts = Timeouts(
        writer, planner, service.heartbeat, store.games, store.lateness, store.clock
    )
    bot_turns = BotTurns(writer, planner, store.games, store.clock)
    endings = EndingAnnouncer(service.endings, store.schedule)
    ladders = LadderTasks(service.ladder_scheduler, service.ladder_rulings)
    archiving = Archiving(
        store.game_mover, store.audits, store.schedule, store.clock, service.settings.archive_after
    )

    def with_game(handle: Callable[[Task, GameLog], None]) -> Handler:
        """Load the task's game for `handle`. A task whose game does not exist is removed."""

        def handler(task: Task) -> None:
            if log := store.games.load(task.id):
                handle(task, log)
            else:
                store.schedule.remove(task)

        return handler

    def play_or_announce(task: Task, log: GameLog) -> None:
        """A game's task stands for its bots' turns while it runs, and then for its ending."""
        if not log.table.result:
            bot_turns.play(log)
        if log.table.result:
            endings.announce(task, log.table)

    handlers: dict[tuple[Queue, TaskKind], Handler] = {
        ("clocks", "game"): with_game(timeouts.handle),
        ("bots", "game"): with_game(play_or_announce),
        ("search", "game"): with_game(play_or_announce),
        ("ladders", "game"): with_game(play_or_announce),
        ("ladders", "ladder"): ladders.start_games,
        ("ladders", "disputes"): with_game(ladders.record_rulings),
        ("archive", "game"): archiving.handle,
    }
    return TaskRunner(handlers, {"clocks": timeouts.begin_job}, store.schedule, store.clock)
