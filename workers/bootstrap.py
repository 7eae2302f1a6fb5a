"""The table of handlers: which code runs each kind of task. Only entry points import this."""

from collections.abc import Callable

from service.bootstrap import Service
from service.storage.game_log import GameLog
from service.storage.tasks import Queue, Task, TaskKind
from workers.bot_turns import BotTurns
from workers.handlers import Handler, TaskRunner
from workers.ladders import LadderTasks
from workers.timeouts import Timeouts


def task_runner(service: Service) -> TaskRunner:
    store, writer, planner = service.store, service.game_writer, service.planner
    timeouts = Timeouts(
        writer, planner, service.heartbeat, store.games, store.lateness, store.clock
    )
    bot_turns = BotTurns(writer, planner, service.endings, store.games, store.schedule, store.clock)
    ladders = LadderTasks(service.ladder_scheduler, store.schedule)

    def with_game(handle: Callable[[Task, GameLog], None]) -> Handler:
        """Load the task's game for `handle`. A task whose game does not exist is removed."""

        def handler(task: Task) -> None:
            if log := store.games.load(task.id):
                handle(task, log)
            else:
                store.schedule.remove(task)

        return handler

    handlers: dict[tuple[Queue, TaskKind], Handler] = {
        ("clocks", "game"): with_game(timeouts.handle),
        ("bots", "game"): with_game(bot_turns.handle),
        ("search", "game"): with_game(bot_turns.handle),
        ("ladders", "game"): with_game(bot_turns.handle),
        ("ladders", "ladder"): ladders.start_games,
        ("ladders", "disputes"): with_game(ladders.void_game),
    }
    return TaskRunner(handlers, {"clocks": timeouts.begin_job}, store.schedule, store.clock)
