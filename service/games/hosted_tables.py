"""The tables that a caller created, followed for that caller's stream or batch.

A host listens to each table as a spectator does, so a move costs nothing more for having a host.
"""

from collections.abc import Mapping
from contextlib import ExitStack

from domain.table.state import Table
from service.common.listener import Listener
from service.storage.notifications import Notifications


class HostedTables:
    """`seen` has, for each table that has not ended for the host, the seq that they have."""

    def __init__(
        self, notifications: Notifications, listener: Listener, seen: Mapping[str, int]
    ) -> None:
        self.seen = dict(seen)
        self._notifications, self._listener = notifications, listener
        self._subscriptions: dict[str, ExitStack] = {}

    def take_news(self, table: Table) -> bool:
        """Say whether the host lacks this state of their table, and note that they have it."""
        if table.result:
            self.forget(table.id)
            return True
        is_news = self.seen.get(table.id) != table.seq
        self.seen[table.id] = table.seq
        return is_news

    def listen(self) -> None:
        """Listen to the tables that are new. Each is then hinted, as it may have just changed."""
        for game_id in self.seen.keys() - self._subscriptions.keys():
            stack = self._subscriptions[game_id] = ExitStack()
            stack.enter_context(self._notifications.changes_of(game_id, self._listener))
            self._listener.wake(game_id)

    def forget(self, game_id: str) -> None:
        self.seen.pop(game_id, None)
        if subscription := self._subscriptions.pop(game_id, None):
            subscription.close()

    def close(self) -> None:
        for game_id in list(self._subscriptions):
            self.forget(game_id)
