"""A player's stream: a snapshot whenever one of their games awaits them or ends."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from domain.table.state import Table
from service.common.listener import RECHECK
from service.games.access import must_join_by
from service.games.game_stream import KEEP_ALIVE, KEEP_ALIVE_SECONDS, RESET
from service.games.open_tables import OpenTables
from service.games.queries import GameQueries
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.mask import NameMask
from service.storage.notifications import Notifications

_RECHECK_SECONDS = 60
_ENDINGS_KEPT = 1000


class _SentTurns:
    """What a listener has been sent. One change can bring several hints, and is sent only once."""

    def __init__(self) -> None:
        self.steps: dict[str, int] = {}  # by unfinished game
        self._ended: dict[str, None] = {}
        self._to_join: set[str] = set()

    def is_new_table(self, game_id: str, must_join: bool) -> bool:
        """Return whether the listener must be told to join a game, and note that it has been."""
        is_new = must_join and game_id not in self._to_join
        (self._to_join.add if must_join else self._to_join.discard)(game_id)
        return is_new

    def is_new(self, table: Table, seat: int | None) -> bool:
        """Return whether the table must be sent, and note that it has been."""
        last_step = self.steps.pop(table.id, 0)
        if seat is None or table.id in self._ended:
            return False
        if table.result:
            self._ended[table.id] = None
            if len(self._ended) > _ENDINGS_KEPT:
                del self._ended[next(iter(self._ended))]
            return True
        self.steps[table.id] = table.wait.step if seat in table.wait.seats else last_step
        return self.steps[table.id] != last_step


@dataclass(frozen=True)
class TurnStreams:
    notifications: Notifications
    queries: GameQueries
    accounts: Accounts
    mask: Callable[[], NameMask]
    open_tables: OpenTables

    def stream(self, caller: Caller, joins: bool = False) -> Iterator[bytes]:
        """Yield server-sent events for the caller's games, until the process stops.

        It also ends when the store is reached anew. A move may then have been lost, which leaves no
        trace in the log, and a new stream begins with every open turn. With `joins`, it also has
        the ladder games that the caller must join.
        """
        player, sent = caller.require_player(), _SentTurns()
        hints, keep_alive_at, recheck_at = {RECHECK}, 0.0, 0.0
        reconnections = self.notifications.reconnections
        with self.notifications.turns_of(player.id) as listener:
            while not self.notifications.closed:
                if self.notifications.reconnections != reconnections:
                    yield RESET
                    return
                self.accounts.check_again(caller)
                if time.monotonic() >= keep_alive_at:
                    yield KEEP_ALIVE
                    keep_alive_at = time.monotonic() + KEEP_ALIVE_SECONDS
                ids = hints - {RECHECK}
                if RECHECK in hints or time.monotonic() >= recheck_at:
                    recheck_at = time.monotonic() + _RECHECK_SECONDS
                    ids |= {*sent.steps, *self.queries.seated_ids(player)}
                for log in self.queries.load_readable(sorted(ids)):
                    table = log.table
                    self.open_tables.note_visit(table, caller)
                    must_join = joins and must_join_by(table, caller) is not None
                    is_new_table = sent.is_new_table(table.id, must_join)
                    if sent.is_new(table, caller.seat_in(table)) or is_new_table:
                        shown = self.queries.snapshot_for(caller, log, table)
                        yield b"data: %b\n\n" % self.mask().as_json(shown)
                hints = listener.wait(keep_alive_at - time.monotonic())
