"""How a feature, such as ladders, learns that one of its games has ended."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from domain.table.state import Table
from service.storage.game_log import GameLog
from service.storage.tasks import Queue

Origin = Literal["lobby", "ladder"]
OnEnd = Callable[[Sequence[GameLog]], None]


def origin_of(table: Table) -> Origin:
    """Return the feature that created a game."""
    return "ladder" if table.created["ladder"] else "lobby"


class Subscription(NamedTuple):
    queue: Queue
    on_end: OnEnd


class GameEndings:
    """The features that want to know of their games' endings, by origin."""

    def __init__(self) -> None:
        self._subscriptions: dict[Origin, Subscription] = {}

    def subscribe(self, origin: Origin, queue: Queue, on_end: OnEnd) -> None:
        """Have a worker of `queue` call `on_end` with the games of this origin that end.

        The call is scheduled in the same write as the ending, so it is made at least once.
        `on_end` must be safe to repeat. The game's quick house bots play in that queue too.
        """
        self._subscriptions[origin] = Subscription(queue, on_end)

    def subscription_to(self, table: Table) -> Subscription | None:
        return self._subscriptions.get(origin_of(table))

    def announce(self, logs: Sequence[GameLog]) -> None:
        """Call the subscribers to these finished games."""
        for origin, subscription in self._subscriptions.items():
            if own := [log for log in logs if origin_of(log.table) == origin]:
                subscription.on_end(own)
