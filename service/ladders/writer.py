"""Loading a ladder and appending to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from domain.ladders.records import Opened, Record
from domain.ladders.state import Ladder
from service.errors import RequestError
from service.storage.clock import Clock
from service.storage.ladder_log import LadderLog
from service.storage.ladders import LadderChange, LadderRepository, LadderSecrets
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


def require_creator(ladder: Ladder, name: str, action: str) -> None:
    if name != ladder.terms["creator"]:
        raise RequestError("forbidden", f"only a ladder's creator may {action}")


def require_hosted(
    ladders: LadderRepository, ladder_id: str, host: str | None = None, action: str = ""
) -> LadderLog:
    """Load a hosted ladder. With `host`, that must be the name of its creator."""
    log = require_ladder(ladders, ladder_id)
    if not log.ladder.terms["hosted"]:
        raise RequestError("forbidden", "this ladder is not hosted; enter it with `roost bot`")
    if host is not None:
        require_creator(log.ladder, host, action)
    return log


def no_such_ladder() -> RequestError:
    return RequestError("not_found", "no such ladder; GET /v1/ladders lists them")


@dataclass(frozen=True)
class LadderWriter:
    ladders: LadderRepository
    clock: Clock

    def create(self, opened: Opened, secrets: LadderSecrets) -> None:
        """Create the ladder of this id, unless it exists."""
        self.ladders.create(opened, secrets, self.pair_now(opened["id"]))

    def update(
        self, ladder_id: str, decide: Decision, secrets: LadderSecrets | None = None
    ) -> LadderLog:
        """Append what `decide` gives, and have a worker see whether more games can start."""
        change = self.append(ladder_id, decide, self.pair_now(ladder_id), secrets)
        if not change.records:
            return change.log
        log = require_ladder(self.ladders, ladder_id)
        self.ladders.reindex(log)
        return log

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

    def wake(self, ladder_id: str) -> None:
        """Have a worker see whether more games can start. Any append does the same."""
        self.ladders.reindex(require_ladder(self.ladders, ladder_id), self.pair_now(ladder_id))

    def pair_now(self, ladder_id: str) -> list[Due]:
        return [Due(pairing_task(ladder_id), self.clock.ms())]
