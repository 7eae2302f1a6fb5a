"""The turns that await a player. A player's stream and the answer to a batch both come from here.

Between two batches the server keeps nothing. The caller says which turns it has, and is given the
others, so a lost answer or a log that goes back needs no special care.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from domain.table.state import Table
from service.common.listener import RECHECK, Listener
from service.common.usage import note_work
from service.games.access import must_join_by
from service.games.game_feed import WAKE_SECONDS, WentBack
from service.games.queries import GameQueries
from service.games.results import GameAt
from service.players.caller import Caller
from service.storage.notifications import Notifications

_RECHECK_SECONDS = 60
_ENDINGS_KEPT = 1000
_WORK_OF_UNKNOWN = 30  # it has been looked for in the archive too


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
    ) -> None:
        self.following = dict(following or {})
        self.unknown: set[str] = set()  # followed games that cannot be read, or are not theirs
        self._queries, self._notifications, self._listener = queries, notifications, listener
        self._caller, self._follows_all, self._joins = caller, following is None, joins
        self._ended: dict[str, None] = {}  # one ending can bring several hints

    def seated_ids(self) -> set[str]:
        self._listener.wait(0)  # a look at all these covers the hints so far
        return set(self._queries.seated_ids(self._caller.require_player()))

    def look_at(self, game_ids: Iterable[str]) -> list[GameAt]:
        """Return the turns in these games that the caller lacks, and note that they have them."""
        ids, name, turns = sorted(game_ids), self._caller.require_player().name, []
        unknown = self.following.keys() & ids
        for log in self._queries.open_many(ids, self._caller):
            table = log.table
            if any(seat.name == name and seat.kind != "bot" for seat in table.seats):
                unknown.discard(table.id)
                if self._take_news(table):
                    turns.append(GameAt(log, table))
        self.unknown |= unknown
        note_work(len(ids) + len(unknown) * _WORK_OF_UNKNOWN)
        return turns

    def follow(self, seconds: float = float("inf")) -> Iterator[list[GameAt]]:
        """Yield the new turns at each hint and every few seconds, for so long.

        Raise `WentBack` when the store is reached anew. A move may then have been lost, which
        leaves no trace in the log, so the caller must begin again with every open turn.
        """
        until, recheck_at = time.monotonic() + seconds, time.monotonic() + _RECHECK_SECONDS
        reconnections = self._notifications.reconnections
        while not self._notifications.closed and (left := until - time.monotonic()) > 0:
            ids = self._listener.wait(min(left, WAKE_SECONDS))
            if self._notifications.reconnections != reconnections:
                raise WentBack
            if RECHECK in ids or time.monotonic() >= recheck_at:
                recheck_at = time.monotonic() + _RECHECK_SECONDS
                ids |= {*self.following, *self._queries.seated_ids(self._caller.require_player())}
            yield self.look_at(ids - {RECHECK})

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
        listens: bool = True,
    ) -> Iterator[TurnFeed]:
        """Give a caller's feed. With `joins`, it also has the games that they must join."""
        player = caller.require_player()
        hints = self.notifications.turns_of(player.id) if listens else nullcontext(Listener())
        with hints as listener:
            yield TurnFeed(self.queries, self.notifications, listener, caller, following, joins)
