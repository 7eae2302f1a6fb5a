"""Sharing a web process's time, so that costly requests leave most of it for moves."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from service.common.stopwatch import Stopwatch
from service.errors import RequestError

_PLAY_SECONDS = 5
"""For so long after a move, the process counts as having games to serve."""

_FREE_REST_SECONDS = 0.5
"""An address may owe this much rest and still go on, so that loading a page never waits."""

_LONGEST_WAIT_SECONDS = 10


@dataclass
class _Account:
    rested_at: float = 0.0
    requests: int = 0  # that have the turn, or wait for it
    turn: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class TimeShares:
    """Each address does one piece of costly work at a time, and then rests in proportion to it.

    While games are being played, such work gets `percent` of the time, and the addresses that ask
    for it share that equally. Otherwise nobody rests. With `percent` None, nobody waits at all.
    """

    percent: int | None
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], None] = time.sleep
    _moved_at: float = float("-inf")
    _accounts: dict[str, _Account] = field(default_factory=dict)

    def note_move(self) -> None:
        self._moved_at = self.now()

    @contextmanager
    def turn(self, address: str, *, may_refuse: bool = True) -> Iterator[Stopwatch]:
        """Wait for the address's turn. Refuse a request that its others have held up too long."""
        if self.percent is None:
            yield Stopwatch()
            return
        account = self._accounts.setdefault(address, _Account())
        account.requests += 1
        try:
            if not account.turn.acquire(timeout=_LONGEST_WAIT_SECONDS if may_refuse else -1):
                detail = "this address has too many costly requests waiting; send fewer at once"
                raise RequestError("rate_limited", detail, retry_after=_LONGEST_WAIT_SECONDS)
            stopwatch = Stopwatch()
            try:
                if (rest := account.rested_at - self.now() - _FREE_REST_SECONDS) > 0:
                    self.sleep(rest)
                began = self.now()
                try:
                    with stopwatch:
                        yield stopwatch
                finally:
                    self._charge(account, began, stopwatch.seconds * 100 / self.percent)
            finally:
                account.turn.release()
        finally:
            account.requests -= 1

    def _charge(self, account: _Account, began: float, seconds_if_alone: float) -> None:
        now = self.now()
        for address, each in list(self._accounts.items()):
            if not each.requests and each.rested_at <= now:
                self._accounts.pop(address, None)
        if now - self._moved_at <= _PLAY_SECONDS:
            rested_at = max(account.rested_at, began) + seconds_if_alone * len(self._accounts)
            account.rested_at = min(rested_at, now + _LONGEST_WAIT_SECONDS)
