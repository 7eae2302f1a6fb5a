"""Checks that games share when they set out a situation that a user has described."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from domain.games.interface import without
from domain.log.randomness import Randomness

T = TypeVar("T")


def for_each_seat(name: str, values: Sequence[T], seats: int) -> tuple[T, ...]:
    """Return the values as a tuple, or raise `ValueError` unless there is one for each seat."""
    if len(values) != seats:
        raise ValueError(
            f"{name} needs one item for each of the {seats} seats, not {len(values)}; "
            "`seats` gives the size of the table"
        )
    return tuple(values)


def rest_of_deck(deck: tuple[T, ...], taken: Sequence[T], randomness: Randomness) -> list[T]:
    """Shuffle the cards that are not taken. Raise `ValueError` if the deck lacks a taken one."""
    for card, needed in Counter(taken).items():
        if needed > deck.count(card):
            raise ValueError(f"this needs {needed} {card} cards; the deck has {deck.count(card)}")
    return randomness.shuffle("rest", without(deck, *taken))
