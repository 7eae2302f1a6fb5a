"""Closing an account: a ban that its own player asks for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from service.errors import RequestError, StoreUnavailable
from service.moderation.admin import wait_for_every_process
from service.players.caller import Player
from service.storage.admin_log import AdminLog
from service.storage.clock import Clock
from service.storage.ladders import LadderRepository
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Due, Task

_AFTER_A_CRASH_MS = 60_000
"""Longer than recording an act can take."""


@dataclass
class AccountClosing:
    log: AdminLog
    schedule: ScheduleRepository
    ladders: LadderRepository
    clock: Clock
    settle: Callable[[], None] = wait_for_every_process

    def close(self, player: Player) -> None:
        """Shut a player out on every node, and have a worker do what follows from a ban.

        No one write can hold both the act and its task. So the task is put on the schedule first,
        for later, and is brought forward once every process knows of the act.
        """
        for ladder in self.ladders.listed(None, player.name):
            if ladder["hosted"] and ladder["status"] == "running":
                detail = f"only you can run the bots of your ladder {ladder['id']}; stop it first"
                raise RequestError("forbidden", detail)
        task = Task("ladders", "account", player.id)
        self.schedule.add(Due(task, self.clock.ms() + _AFTER_A_CRASH_MS), self.clock.ms())
        self.log.record(
            {
                "type": "ban",
                "subject": player.name,
                "reason": "closed their own account",
                "by": "(the player)",
                "own": True,
            }
        )
        self.settle()
        with suppress(StoreUnavailable):  # the account is closed, and the task will come anyway
            self.schedule.add(Due(task, now := self.clock.ms()), now)
