"""Sharing a web process's time, so that reading leaves most of it for moves.

A caller waits before its work and pays after it. It holds nothing in between, so one that waits for
a store, or for a computation that others share, holds up nobody.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from service.errors import RequestError

_PLAY_SECONDS = 5
"""For so long after a move, the process counts as having games to serve."""
_FREE_REST_SECONDS = 0.5
"""A caller may owe this much rest and still go on, so that loading a page never waits."""
_LONGEST_REST_SECONDS = 9
_LONGEST_WAIT_SECONDS = 10
_LOOK_AGAIN_SECONDS = 0.05


@dataclass
class _Account:
    rested_at: float
    is_shared: bool
    last_rest: float = 0.0  # for its last piece of work
    waiting: int = 0
    queue: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class TimeShares:
    """After each piece of work, its caller rests in proportion to the processor time that it took.

    While games are being played, such work gets `percent` of the time, and the callers who ask for
    it share that equally. Otherwise nobody rests. With `percent` None, nobody ever does.
    """

    percent: int | None
    now: Callable[[], float] = field(default=lambda: time.monotonic())
    sleep: Callable[[float], None] = field(default=lambda seconds: time.sleep(seconds))
    _moved_at: float = float("-inf")
    _accounts: dict[str, _Account] = field(default_factory=dict)

    def note_move(self) -> None:
        self._moved_at = self.now()

    def must_rest(self, who: str) -> bool:
        account = self._accounts.get(who)
        return account is not None and account.rested_at - self.now() > _FREE_REST_SECONDS

    def wait(self, who: str, *, may_refuse: bool = True) -> float:
        """Wait until a caller has rested, behind its other requests. Return a deposit for `pay`.

        The deposit is what its last work cost. Without one, all that wait would start at once.
        """
        account, give_up = self._accounts.get(who), self.now() + _LONGEST_WAIT_SECONDS
        if account is None:
            return 0.0
        account.waiting += 1
        try:
            if not account.queue.acquire(timeout=_LONGEST_WAIT_SECONDS if may_refuse else -1):
                raise _refusal()
            try:
                while (rest := account.rested_at - self.now() - _FREE_REST_SECONDS) > 0:
                    if may_refuse and self.now() > give_up:
                        raise _refusal()
                    self.sleep(min(max(rest, 0.001), _LOOK_AGAIN_SECONDS))
                deposit = min(account.last_rest, _FREE_REST_SECONDS)
                account.rested_at = max(account.rested_at, self.now()) + deposit
                return deposit
            finally:
                account.queue.release()
        finally:
            account.waiting -= 1

    def pay(
        self, who: str, seconds: float, deposit: float = 0.0, *, is_shared: bool = True
    ) -> None:
        """Charge a caller for so much processor time, and give back its deposit.

        Unless it `is_shared`, the caller divides `percent` only with others of its kind that must
        rest. So many light callers never slow one another, and many heavy ones get no more.
        """
        now = self.now()
        if deposit and (account := self._accounts.get(who)):
            account.rested_at -= deposit
            account.last_rest = 0.0
        if self.percent is None or seconds <= 0 or now - self._moved_at > _PLAY_SECONDS:
            return
        for other, each in list(self._accounts.items()):
            if not each.waiting and each.rested_at <= now:
                self._accounts.pop(other, None)
        account = self._accounts.setdefault(who, _Account(now - seconds, is_shared))
        slack = 0 if is_shared else _FREE_REST_SECONDS
        sharers = 1 + sum(
            other is not account and other.is_shared == is_shared and other.rested_at > now + slack
            for other in self._accounts.values()
        )
        account.last_rest = min(seconds * 100 / self.percent * sharers, _LONGEST_REST_SECONDS)
        account.rested_at = max(account.rested_at, now - seconds) + account.last_rest


def _refusal() -> RequestError:
    detail = "this address has too many costly requests waiting; send fewer at once"
    return RequestError("rate_limited", detail, retry_after=_LONGEST_WAIT_SECONDS)
