"""The tasks of games in the queues where house bots play. A job's games are handled together."""

from collections.abc import Sequence
from dataclasses import dataclass

from service.announcements import Announcements, GamesEnded
from service.storage.games import GameRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Task
from workers.bot_turns import BotTurns


@dataclass(frozen=True)
class GameTasks:
    """A game's task stands for its bots' turns while it runs, and then for its ending."""

    games: GameRepository
    schedule: ScheduleRepository
    bot_turns: BotTurns
    announcements: Announcements

    def handle(self, tasks: Sequence[Task]) -> None:
        """Play the bots' turns, and announce the games that have ended. Their tasks are removed."""
        read = {log.table.id: log for log in self.games.load_readable(task.id for task in tasks)}
        # For a game that was left out, `load` raises the reason, unless the game is missing.
        logs = {task: read.get(task.id) or self.games.load(task.id) for task in tasks}
        self.bot_turns.play([log for log in logs.values() if log and not log.table.result])
        ended = {task: log for task, log in logs.items() if not log or log.table.result}
        if rated := [log for log in ended.values() if log and log.table.policy.is_rated]:
            self.announcements.announce(GamesEnded(rated))
        self.schedule.remove(*ended)
