"""One request's account with the limits: it is admitted before its work, and charged after it."""

import time
from collections.abc import Generator
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass
from typing import TypeVar

from service.common.proposals import Proposal
from service.common.stopwatch import Stopwatch
from service.common.usage import Usage
from service.errors import RequestError
from service.limits.quotas import Payer, Quotas
from service.limits.stored_bytes import StoredBytes
from service.limits.time_shares import TimeShares
from service.storage.counters import Budget

T = TypeVar("T")

_WORK_A_REQUEST = 30
_BYTES_A_REQUEST = 10_000
_FRAMEWORK_SECONDS = 0.0006
"""What gunicorn and Flask take for any request, which no stopwatch sees."""


@dataclass(frozen=True)
class Limiters:
    quotas: Quotas
    stored: StoredBytes
    shares: TimeShares


class Meter:
    """Reading shares its address's time. Play has its player's own, so it waits for nobody else."""

    def __init__(self, limiters: Limiters, payer: Payer) -> None:
        self._quotas, self._stored, self._shares = limiters.quotas, limiters.stored, limiters.shares
        self._payer, self._slot = payer, ExitStack()
        self.who = payer.player.id if payer.is_play and payer.player else payer.address
        """Whose share the request's work comes from, here or in a worker."""

    def admit_request(self, cost: int) -> None:
        self._quotas.spend_requests(self._payer, cost)

    def count_as_reading(self) -> None:
        """Charge what follows to the address, so that it cannot use up what the moves need."""
        self._payer, self.who = self._payer._replace(is_play=False), self._payer.address

    def admit_move(self) -> None:
        self._stored.check(self._payer.address, is_move=True)
        self._shares.note_move()

    def carry_out(self, proposal: Proposal[T]) -> T:
        """Carry out a proposal, unless what it adds is over a limit."""
        if proposal.adds:
            self._stored.check(self._payer.address, is_move=False)
            self._quotas.admit(self._payer, proposal)
        return proposal.carry_out()

    def bot_budget(self) -> Budget:
        return self._quotas.bot_budget(self._payer)

    def must_rest(self) -> bool:
        return self._shares.must_rest(self.who)

    def slot(self, who: str | None = None, *, may_refuse: bool = True) -> ExitStack:
        """Wait for a slot of processor time, as the caller or as `who`. Leaving it pays for it."""
        who, stopwatch, is_shared = who or self.who, Stopwatch(), not self._payer.is_play
        deposit = self._shares.wait(who, may_refuse=may_refuse)

        def pay() -> None:
            seconds = stopwatch.seconds + _FRAMEWORK_SECONDS
            self._shares.pay(who, seconds, deposit, is_shared=is_shared)

        self._slot.callback(pay)
        self._slot.enter_context(stopwatch)
        return self._slot

    def leave_slot(self) -> None:
        self._slot.close()

    def charge(self, usage: Usage, answer_bytes: int = 0) -> None:
        self._stored.charge(self._payer.address, usage.stored_bytes)
        cost = usage.work // _WORK_A_REQUEST + answer_bytes // _BYTES_A_REQUEST
        payer = self._payer if self._payer.is_play else Payer(self._payer.address)
        self._quotas.charge_requests(payer, cost)

    def paced(
        self, chunks: Generator[bytes, None, None], *, rests: bool = True
    ) -> Generator[bytes, None, None]:
        """Charge for a streamed answer as it is made. It may have to wait, but is not refused."""
        is_costly = False
        with closing(chunks):
            while True:
                # Following a game as it happens costs little, and takes no slot.
                with (
                    Usage() as usage,
                    self.slot(may_refuse=False) if is_costly and rests else nullcontext(),
                ):
                    chunk = next(chunks, None)
                if chunk is None:
                    return
                yield chunk
                if is_costly := usage.work >= _WORK_A_REQUEST:
                    self.charge(usage, len(chunk))

    def wait_for_request(self) -> None:
        """Count one request. At the limit, wait instead of refusing."""
        while True:
            try:
                return self.admit_request(1)
            except RequestError as refusal:
                time.sleep(refusal.retry_after or 1)
