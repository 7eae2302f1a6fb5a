"""How features learn of what happens in others. Neither knows of the other."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

News = TypeVar("News")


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
