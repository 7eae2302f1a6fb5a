"""Reading a feed, and waiting for its next entry. The server keeps nothing about a reader."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from service.disputes.report import Filing
from service.errors import RequestError
from service.feed.cursors import cursor_of, position_in
from service.games.game_feed import WAKE_SECONDS
from service.ladders.runners import Runners
from service.players.caller import Player
from service.storage.clock import Clock
from service.storage.disputes import DisputeRepository
from service.storage.feed import FeedRepository, OtherHistory, Position, Trimmed
from service.storage.feed_entries import StoredEntry
from service.storage.notifications import Notifications

NOW = "now"
"""The cursor that skips all that has happened so far."""

_RECHECK_SECONDS = 30
_CATCH_UP = (
    "to catch up, get a new cursor with `cursor=now`, read the games that you lack from {}, "
    "and then go on from that cursor; or give no cursor, for all the entries that are kept"
)


class FeedItem(NamedTuple):
    """An entry, if there is one for this reader, and the cursor that follows it."""

    cursor: str
    entry: StoredEntry | None = None
    ruling: Filing | None = None


class FeedRange(NamedTuple):
    """A feed from a cursor to its end. It is read only as far as a page of `limit` needs."""

    items: Iterator[FeedItem]
    is_public: bool
    limit: int


@dataclass(frozen=True)
class ServerFeed:
    """`player` is the one whose own feed is meant, or None for the public feed."""

    feed: FeedRepository
    disputes: DisputeRepository
    runners: Runners
    notifications: Notifications
    clock: Clock
    keep_seconds: int

    def read(self, player: Player | None, cursor: str | None, limit: int) -> FeedRange:
        """Return what follows a cursor, or with None all that is kept."""
        if cursor is None:
            position = self.feed.position_at(self.clock.micros() - self.keep_seconds * 10**6)
        else:
            position = (
                self.feed.position_at(None) if cursor == NOW else position_in(cursor, _id(player))
            )
        return FeedRange(self._items(player, position), player is None, limit)

    def changes(self, player: Player | None, seconds: float) -> Generator[bool, None, None]:
        """Yield whether the feed should be read again: at once, and then every few seconds."""
        until, read_at = time.monotonic() + seconds, time.monotonic()
        with self.notifications.feed_entries(_id(player)) as listener:
            yield True
            while not self.notifications.closed and (left := until - time.monotonic()) > 0:
                hints = listener.wait(min(left, WAKE_SECONDS))
                if is_due := bool(hints) or time.monotonic() >= read_at + _RECHECK_SECONDS:
                    read_at = time.monotonic()
                yield is_due

    def _items(self, player: Player | None, start: Position) -> Iterator[FeedItem]:
        catch_up = _CATCH_UP.format("/v1/me and /v1/me/games" if player else "/v1/games")
        try:
            for entry, position in self.feed.after(start, _id(player)):
                cursor = cursor_of(position, _id(player))
                if entry and (
                    self.runners.is_own(player, entry.game) if player else entry.is_public
                ):
                    yield FeedItem(cursor, entry, self._ruling(entry))
                else:
                    yield FeedItem(cursor)
        except Trimmed:
            cause = f"the cursor is too old, as entries are kept for {self.keep_seconds} seconds"
            raise RequestError("stale", f"{cause}; {catch_up}", field="cursor") from None
        except OtherHistory:
            cause = "the cursor is from before a restore or a fail-over, or from another server"
            raise RequestError("stale", f"{cause}; {catch_up}", field="cursor") from None

    def _ruling(self, entry: StoredEntry) -> Filing | None:
        if entry.dispute is None:
            return None
        log = self.disputes.load(entry.game["id"])
        return Filing(log.filed[entry.dispute], log.closed[entry.dispute])


def _id(player: Player | None) -> str | None:
    return player.id if player else None
