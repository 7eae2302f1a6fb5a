"""Deleting the feed's old entries. Every web process does it, and it is safe to repeat."""

import logging
import time
from dataclasses import dataclass

from service.errors import StoreUnavailable
from service.storage.clock import Clock
from service.storage.feed import FeedRepository

_INTERVAL_SECONDS = 10
_PAUSE_SECONDS = 0.2
_GRACE = 0.01
"""Entries are kept this much longer, so that a reader who begins at the oldest can go on."""

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class FeedTrimmer:
    feed: FeedRepository
    clock: Clock
    keep_seconds: int

    def run(self) -> None:
        """Trim until the process stops. It needs no append, so it also frees a full store."""
        while True:
            time.sleep(_INTERVAL_SECONDS)
            try:
                while self.trim():
                    time.sleep(_PAUSE_SECONDS)
            except StoreUnavailable:
                pass  # the work that needs the store reports that
            except Exception:
                _log.exception("the feed's old entries could not be deleted")

    def trim(self) -> bool:
        """Delete some of the entries that are too old. Return whether more may be left."""
        return self.feed.trim(self.clock.micros() - round(self.keep_seconds * (1 + _GRACE) * 10**6))
