"""Waiting for changes. A notification is only a hint: the listener then reads the store."""

from collections.abc import Hashable
from contextlib import AbstractContextManager

from service.common.listener import Listener
from service.storage.redis import keys
from service.storage.redis.connection import Database
from service.storage.redis.pubsub import Subscriber
from service.storage.tasks import Queue

Subscription = AbstractContextManager[Listener]
"""Enter it, then read the store: whatever is written after that read brings a hint."""


class Notifications:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._subscriber = Subscriber(db)
        self._epoch: Hashable = None
        self.reconnections = 0
        """How often the store was reached anew. Each time, any log may have gone back."""

    def game_changes(self, game_id: str) -> Subscription:
        """Listen to one game. Each hint is the seq of its newest event."""
        return self._subscriber.listen(keys.game_channel(game_id))

    def turns_of(self, player_id: str) -> Subscription:
        """Listen for a player. Each hint is the id of a game that awaits them or has ended."""
        return self._subscriber.listen(keys.player_channel(player_id))

    def tables_of(self, player_id: str, listener: Listener) -> AbstractContextManager[None]:
        """Also wake a listener with the id of each table that a player creates."""
        return self._subscriber.calling(listener.wake, keys.host_channel(player_id))

    def changes_of(self, game_id: str, listener: Listener) -> AbstractContextManager[None]:
        """Also wake a listener with a game's id whenever that game changes."""
        channel = keys.game_channel(game_id)
        return self._subscriber.calling(lambda _: listener.wake(game_id), channel)

    def feed_entries(self, player_id: str | None) -> Subscription:
        """Listen for new entries in a player's feed, or with None in the public one."""
        return self._subscriber.listen(keys.feed_channel(player_id))

    def analysis_of(self, game_id: str) -> Subscription:
        """Listen for a worker to end its work on a game's analysis."""
        return self._subscriber.listen(keys.analysis_channel(game_id))

    def due_work(self, queue: Queue) -> Subscription:
        """Listen for tasks that are due before a dispatcher's next look at the schedule."""
        return self._subscriber.listen(keys.due_channel(queue))

    def heartbeat_requests(self) -> Subscription:
        return self._subscriber.listen(keys.HEARTBEAT_CHANNEL)

    def wake_everyone(self) -> None:
        """Make every listener of every process look again."""
        self._db.servers()[0].call("PUBLISH", keys.EVERYONE_CHANNEL, "")

    def notice_reconnection(self) -> None:
        """Wake every listener if the store was reached anew. Call it after probing all of it."""
        earlier, self._epoch = self._epoch, self._db.epoch()
        if earlier not in (None, self._epoch):
            self.reconnections += 1
            self._subscriber.reconnect()

    @property
    def closed(self) -> bool:
        return self._subscriber.closed

    def close(self) -> None:
        """Set `closed` and wake every listener, so that the process can stop."""
        self._subscriber.close()
