"""The turns that await a player, for the answer to a batch of commands.

The server keeps nothing between two batches. The caller says which turns it has, and is given the
others, so a lost answer or a log that goes back needs no special care.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.table.state import Table
from service.common.listener import RECHECK, Listener
from service.games.access import must_join_by
from service.games.game_stream import KEEP_ALIVE_SECONDS
from service.games.queries import GameQueries
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.storage.notifications import Notifications

Following = Mapping[str, int | None]
"""The games that a caller follows, each with the step of the turn that it has yet to answer."""

_GAMES_A_REQUEST = 20


class Turns(NamedTuple):
    snapshots: list[dict[str, Any]]
    unknown: list[str]  # followed games that cannot be read, or are not the caller's


@dataclass(frozen=True)
class TurnPolls:
    notifications: Notifications
    queries: GameQueries
    accounts: Accounts
    quotas: Quotas

    @contextmanager
    def listening(self, caller: Caller, seconds: float) -> Iterator[Listener]:
        """Give the listener for `poll`. Enter this early, as subscribing takes a round trip."""
        player = caller.require_player()
        subscription = self.notifications.turns_of(player.id) if seconds else None
        with subscription or nullcontext(Listener()) as listener:
            yield listener

    def poll(
        self,
        listener: Listener,
        caller: Caller,
        following: Following,
        seconds: float,
        has_left: Callable[[], bool],
    ) -> Turns:
        """Return the turns that the caller lacks. If there are none, wait up to `seconds`."""
        until = time.monotonic() + seconds
        listener.wait(0)  # the first look covers the hints so far
        turns = self._look_at_all(caller, following)
        while not any(turns) and not self.notifications.closed:
            if (left := until - time.monotonic()) <= 0:
                break
            hints = listener.wait(min(left, KEEP_ALIVE_SECONDS))
            if not hints and has_left():
                break
            self.accounts.check_again(caller)
            if RECHECK in hints:
                turns = self._look_at_all(caller, following)
            else:
                turns = self._look_at(hints, caller, following)
        return turns

    def _look_at_all(self, caller: Caller, following: Following) -> Turns:
        ids = {*following, *self.queries.seated_ids(caller.require_player())}
        turns = self._look_at(ids, caller, following)
        # An unknown game has been looked for in the archive too.
        cost = len(ids) // _GAMES_A_REQUEST + len(turns.unknown)
        self.quotas.charge_requests(caller.address, cost)
        return turns

    def _look_at(self, ids: Iterable[str], caller: Caller, following: Following) -> Turns:
        name, snapshots, unknown = caller.require_player().name, [], following.keys() & ids
        for log in self.queries.load_readable(sorted(ids)):
            table = log.table
            if caller.seat_in(table) is not None or table.seat_of(name, "reserved") is not None:
                unknown.discard(table.id)
                if _is_news(table, caller, following):
                    snapshots.append(self.queries.snapshot_for(caller, log, table))
        return Turns(snapshots, sorted(unknown))


def _is_news(table: Table, caller: Caller, following: Following) -> bool:
    if table.result:
        return table.id in following
    is_awaited = caller.seat_in(table) in table.wait.seats or must_join_by(table, caller)
    return bool(is_awaited) and following.get(table.id) != table.wait.step
