"""The limit on what one address may store in a day. All nodes share the count."""

from contextlib import suppress
from dataclasses import dataclass

from service.common.cache import Cache
from service.errors import RequestError, StoreUnavailable
from service.storage.clock import Clock
from service.storage.counters import DAY, CounterRepository, Window

_LARGEST_BATCH = 250_000
_FOR_MOVES = 1.25
"""Moves may go this far past the limit, so that the games that are running can finish."""


@dataclass
class _Count:
    shared: int  # as this process last saw it
    unreported: int = 0


class StoredBytes:
    """A process reports what was stored in batches, so that a move costs no further write."""

    def __init__(self, counters: CounterRepository, clock: Clock, megabytes: int | None) -> None:
        self._counters = counters
        self._clock = clock
        self._megabytes = megabytes
        self._counts = Cache[Window, _Count](10_000)

    def check(self, address: str, *, is_move: bool) -> None:
        """Refuse a request that would store more, if its address has stored all that it may."""
        if self._megabytes is None:
            return
        count = self._count(self._today(address))
        if count.shared + count.unreported >= self._megabytes * 1e6 * (
            _FOR_MOVES if is_move else 1
        ):
            wait = DAY - self._clock.ms() // 1000 % DAY
            detail = (
                f"the limit is {self._megabytes} MB stored from one address in a day; "
                f"try again in {wait} s"
            )
            raise RequestError("rate_limited", detail, retry_after=wait)

    def charge(self, address: str, size: int) -> None:
        """Count bytes that have been stored. This never fails the request that stored them."""
        if self._megabytes is None or not size:
            return
        with suppress(StoreUnavailable):
            count = self._count(window := self._today(address))
            count.unreported += size
            if count.unreported >= min(self._megabytes * 1000, _LARGEST_BATCH):
                batch, count.unreported = count.unreported, 0
                count.shared += batch
                count.shared = self._counters.add(window, batch)
                self._counts.put(window, count, 1)

    def _today(self, address: str) -> Window:
        return Window.at(self._clock.ms(), "address_bytes", address, DAY)

    def _count(self, window: Window) -> _Count:
        if (count := self._counts.get(window)) is None:
            shared = self._counters.spent(window)
            self._counts.put(window, count := self._counts.get(window) or _Count(shared), 1)
        return count
