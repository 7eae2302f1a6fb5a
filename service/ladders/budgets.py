"""The house-bot games that a ladder may still start today. They are counted as they start."""

from dataclasses import dataclass

from domain.ladders.progress import Allowance
from domain.log.timestamps import timestamp
from service.storage.clock import Clock
from service.storage.counters import DAY, Budget, CounterRepository, Window


@dataclass(frozen=True)
class BotBudgets:
    counters: CounterRepository
    clock: Clock

    def allowance(self, budget: Budget) -> Allowance:
        now = self.clock.ms()
        left = (
            limit - self.counters.spent(Window.at(now, rate, who, DAY))
            for rate, who, limit in budget
        )
        return Allowance(min(left), timestamp((now // 1000 // DAY + 1) * DAY * 1000))

    def charge(self, budget: Budget, games: int) -> None:
        for rate, who, limit in budget if games else ():
            self.counters.take(Window.at(self.clock.ms(), rate, who, DAY), limit, 1, games)
