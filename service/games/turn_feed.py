"""The turns that await a player. A player's stream and the answer to a batch both come from here.

Between two batches the server keeps nothing. The caller says which turns it has, and is given the
others, so a lost answer or a log that goes back needs no special care.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from domain.table.state import Table
from service.common.listener import RECHECK, Listener
from service.common.usage import note_work
from service.games.access import must_join_by
from service.games.game_feed import WAKE_SECONDS, WentBack
from service.games.hosted_tables import HostedTables
from service.games.queries import GameQueries
from service.games.results import GameAt
from service.players.caller import Caller
from service.storage.notifications import Notifications

_RECHECK_SECONDS = 60
_ENDINGS_KEPT = 1000
_WORK_OF_UNKNOWN = 30  # it has been looked for in the archive too
_WORK_OF_HOSTED = 10  # a host has not paid for it with a move


class News(NamedTuple):
    """Games that await the caller or have ended, and the caller's own tables that have changed."""

    turns: list[GameAt]
    hosted: list[GameAt]

    def __bool__(self) -> bool:
        return bool(self.turns or self.hosted)


class TurnFeed:
    """One caller's feed. `following` has the step of each turn that they have yet to answer.

    With no `following`, every game in which they sit is followed.
    """

    def __init__(
        self,
        queries: GameQueries,
        notifications: Notifications,
        listener: Listener,
        caller: Caller,
        following: Mapping[str, int | None] | None,
        joins: bool,
        hosted: HostedTables | None,
    ) -> None:
        self.following = dict(following or {})
        self.unknown: set[str] = set()  # followed games that cannot be read, or are not theirs
        self._queries, self._notifications, self._listener = queries, notifications, listener
        self._caller, self._follows_all, self._joins = caller, following is None, joins
        self._hosted = hosted
        self._ended: dict[str, None] = {}  # one ending can bring several hints

    def followed_ids(self) -> set[str]:
        return {*self.following, *(self._hosted.seen if self._hosted else ())}

    def unfinished_ids(self) -> set[str]:
        """Return the ids of the games in which the caller sits, and if asked of those they host."""
        self._listener.wait(0)  # a look at all these covers the hints so far
        return self._own_ids()

    def look_at(self, game_ids: Iterable[str]) -> News:
        """Return the news of these games that the caller lacks, and note that they have it."""
        ids, name, news = sorted(game_ids), self._caller.require_player().name, News([], [])
        unknown = self.followed_ids().intersection(ids)
        for log in self._queries.open_many(ids, self._caller):
            table = log.table
            hosted = self._hosted if table.created["creator"] == name else None
            if hosted and table.id not in self._ended and hosted.take_news(table):
                news.hosted.append(GameAt(log, table))
            if hosted or any(seat.name == name and seat.kind != "bot" for seat in table.seats):
                unknown.discard(table.id)
                if self._take_news(table):
                    news.turns.append(GameAt(log, table))
            if self._hosted and not hosted and table.id in self._hosted.seen:
                unknown.add(table.id)
        self.unknown |= unknown
        note_work(len(ids) + len(unknown) * _WORK_OF_UNKNOWN + len(news.hosted) * _WORK_OF_HOSTED)
        return news

    def follow(self, seconds: float = float("inf")) -> Iterator[News]:
        """Yield the news at each hint and every few seconds, for so long.

        Raise `WentBack` when the store is reached anew. A move may then have been lost, which
        leaves no trace in the log, so the caller must begin again with every open turn.
        """
        until, recheck_at = time.monotonic() + seconds, time.monotonic() + _RECHECK_SECONDS
        reconnections = self._notifications.reconnections
        while not self._notifications.closed and (left := until - time.monotonic()) > 0:
            if self._hosted:
                self._hosted.listen()
            ids = self._listener.wait(min(left, WAKE_SECONDS))
            if self._notifications.reconnections != reconnections:
                raise WentBack
            if RECHECK in ids or time.monotonic() >= recheck_at:
                recheck_at = time.monotonic() + _RECHECK_SECONDS
                ids |= self.followed_ids() | self._own_ids()
            yield self.look_at(ids - {RECHECK})

    def _own_ids(self) -> set[str]:
        player = self._caller.require_player()
        hosted = self._queries.hosted_ids(player) if self._hosted else ()
        return {*self._queries.seated_ids(player), *hosted}

    def _take_news(self, table: Table) -> bool:
        seat = self._caller.seat_in(table)
        follows = self._follows_all and seat is not None and table.id not in self._ended
        if table.result:
            is_news = follows if self._follows_all else table.id in self.following
            self.following.pop(table.id, None)
            self._ended[table.id] = None
            if len(self._ended) > _ENDINGS_KEPT:
                del self._ended[next(iter(self._ended))]
            return is_news
        if follows:
            self.following.setdefault(table.id, None)
        is_awaited = seat in table.wait.seats or (self._joins and must_join_by(table, self._caller))
        if not is_awaited or self.following.get(table.id) == table.wait.step:
            return False
        self.following[table.id] = table.wait.step
        return True


@dataclass(frozen=True)
class TurnFeeds:
    queries: GameQueries
    notifications: Notifications

    @contextmanager
    def open(
        self,
        caller: Caller,
        following: Mapping[str, int | None] | None,
        *,
        joins: bool,
        hosted: Mapping[str, int] | None = None,
        listens: bool = True,
    ) -> Iterator[TurnFeed]:
        """Give a caller's feed. With `joins`, it also has the games that they must join.

        With `hosted`, the seqs that they have of their own tables, it has those tables' changes.
        """
        player, notifications = caller.require_player(), self.notifications
        with ExitStack() as stack:
            listener, tables = Listener(), None
            if listens:
                listener = stack.enter_context(notifications.turns_of(player.id))
            if hosted is not None:
                tables = stack.enter_context(closing(HostedTables(notifications, listener, hosted)))
                if listens:
                    stack.enter_context(notifications.tables_of(player.id, listener))
            yield TurnFeed(self.queries, notifications, listener, caller, following, joins, tables)
