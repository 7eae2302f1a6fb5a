"""A least-recently-used cache, bounded by the weight of what it holds."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Cache(Generic[K, V]):
    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        item = self._items.get(key)
        return item[0] if item else None

    def put(self, key: K, value: V, weight: int) -> None:
        """Store an item as the most recently used, and evict the oldest until all fit.

        Reading does not count as use. The newest item stays, however heavy it is.
        """
        with self._lock:
            self._remove(key)
            self._items[key] = value, weight
            self._room -= weight
            while self._room < 0 and len(self._items) > 1:
                self._remove(next(iter(self._items)))

    def drop(self, key: K) -> None:
        with self._lock:
            self._remove(key)

    def _remove(self, key: K) -> None:
        if item := self._items.pop(key, None):
            self._room += item[1]
