"""The seed's commitment, and shuffles that anyone can redo from the seed and the seats' entropy."""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from random import Random
from typing import Protocol, TypeVar

from roost.evidence.protocol.canonical import canonical

T = TypeVar("T")

SEED_BYTES = 32


class Randomness(Protocol):
    """A game's source of random results. A game must use each label only once."""

    def shuffle(self, label: str, cards: Sequence[T]) -> list[T]: ...

    def below(self, label: str, bound: int) -> int: ...


def commitment(seed: bytes) -> str:
    """Return the seed's hash. Publishing it first proves later that the seed was not changed."""
    return hashlib.sha256(seed).hexdigest()


class CommittedRandomness:
    """The randomness of a real game, which an auditor can repeat.

    It does not use Python's `random`, whose results may differ between Python versions.
    """

    def __init__(self, seed: bytes, entropy: Sequence[str | None]) -> None:
        self._seed = seed
        self._entropy = entropy

    def shuffle(self, label: str, cards: Sequence[T]) -> list[T]:
        words, deck = self._words(label), list(cards)
        for i in range(len(deck) - 1, 0, -1):
            j = _uniform(words, i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        return deck

    def below(self, label: str, bound: int) -> int:
        return _uniform(self._words(label), bound)

    @cached_property
    def _key(self) -> bytes:
        return hmac.digest(self._seed, b"roost/1/chance/" + canonical(self._entropy), "sha256")

    def _words(self, label: str) -> Iterator[int]:
        for block in count():
            digest = hmac.digest(self._key, f"{label}/{block}".encode(), "sha256")
            yield from struct.unpack(">8I", digest)


def _uniform(words: Iterator[int], bound: int) -> int:
    """Draw a number below `bound`. Words that would favour small numbers are skipped."""
    unbiased = 2**32 - 2**32 % bound
    while (word := next(words)) >= unbiased:
        pass
    return word % bound


class PlayoutRandomness:
    """Fast randomness for simulated games, which are never audited."""

    def __init__(self, random: Random) -> None:
        self._random = random

    def shuffle(self, label: str, cards: Sequence[T]) -> list[T]:
        draw = self._random.random
        return sorted(cards, key=lambda _: draw())

    def below(self, label: str, bound: int) -> int:
        return self._random.randrange(bound)
