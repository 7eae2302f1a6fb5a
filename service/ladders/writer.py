"""Loading a ladder and appending to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from domain.ladders.records import Opened, Record
from domain.ladders.state import Ladder
from service.errors import RequestError
from service.storage.clock import Clock
from service.storage.ladders import LadderChange, LadderLog, LadderRepository, LadderSecrets
from service.storage.optimistic import load_decide_append
from service.storage.tasks import Due, Task

Decision = Callable[[Ladder], Sequence[Record]]
"""Gives the records to append. It may be called several times, on newer states of the ladder."""


def pairing_task(ladder_id: str) -> Task:
    """Return the task of starting a ladder's next games."""
    return Task("ladders", "ladder", ladder_id)


def require_ladder(ladders: LadderRepository, ladder_id: str) -> LadderLog:
    log = ladders.load(ladder_id)
    if log is None:
        raise no_such_ladder()
    return log


def no_such_ladder() -> RequestError:
    return RequestError("not_found", "no such ladder; GET /v1/ladders lists them")


@dataclass(frozen=True)
class LadderWriter:
    ladders: LadderRepository
    clock: Clock

    def create(self, opened: Opened, secrets: LadderSecrets) -> Ladder:
        """Create the ladder of this id, unless it exists, and return it."""
        self.ladders.create(opened, secrets, self.pair_now(opened["id"]))
        return require_ladder(self.ladders, opened["id"]).ladder

    def update(
        self, ladder_id: str, decide: Decision, secrets: LadderSecrets | None = None
    ) -> Ladder:
        """Append what `decide` gives, and have a worker see whether more games can start."""
        change = self.append(ladder_id, decide, self.pair_now(ladder_id), secrets)
        if not change.records:
            return change.log.ladder
        log = require_ladder(self.ladders, ladder_id)
        self.ladders.reindex(log)
        return log.ladder

    def append(
        self,
        ladder_id: str,
        decide: Decision,
        schedule: Sequence[Due],
        secrets: LadderSecrets | None = None,
    ) -> LadderChange:
        """Append what `decide` gives, with `schedule` and `secrets`. The caller must reindex."""
        return load_decide_append(
            lambda: require_ladder(self.ladders, ladder_id),
            lambda log: LadderChange(log, log.version, decide(log.ladder), secrets),
            lambda change: not change.records or self.ladders.append(change, schedule),
            "this ladder",
        )

    def pair_now(self, ladder_id: str) -> list[Due]:
        return [Due(pairing_task(ladder_id), self.clock.ms())]
