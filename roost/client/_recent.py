"""A dict that forgets its oldest keys, so that a client that runs for long does not grow."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST_KEPT = 10_000


class Recent(dict[K, V]):
    def keep(self, key: K, value: V) -> V:
        """Add a value unless its key has one, and return the key's value. Threads may race."""
        kept = self.setdefault(key, value)
        if len(self) > _MOST_KEPT:
            self.pop(next(iter(self.copy())), None)
        return kept
