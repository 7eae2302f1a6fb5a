"""How features learn of what happens in others. `service/bootstrap.py` subscribes them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from domain.table.state import Table
from service.storage.game_log import GameLog

News = TypeVar("News")


class GamesEnded(NamedTuple):
    """Rated games have ended. Announcing that was scheduled in the same write as each ending."""

    logs: Sequence[GameLog]


class GameDiscarded(NamedTuple):
    """An unfinished game is being removed, after a restore."""

    table: Table
    has_ending: bool  # the archive has the game as it really ended


class PlayersBanned(NamedTuple):
    """Players cannot come any more. If their accounts `are_closed`, that was their own wish."""

    names: Sequence[str]
    are_closed: bool = False


class AccessChanged(NamedTuple):
    """A game or a ladder has been hidden, or a player's token has ended."""


class Announcements:
    """News may be announced more than once, so each subscriber must be safe to repeat."""

    def __init__(self) -> None:
        self._subscribers: defaultdict[type, list[Callable[[Any], object]]] = defaultdict(list)

    def subscribe(self, kind: type[News], subscriber: Callable[[News], object]) -> None:
        self._subscribers[kind].append(subscriber)

    def announce(self, news: object) -> None:
        """Call the subscribers to this kind of news, in the order in which they subscribed."""
        for subscriber in self._subscribers[type(news)]:
            subscriber(news)
