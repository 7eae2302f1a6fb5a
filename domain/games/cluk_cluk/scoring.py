"""The end of a round: the event card strikes, then the chickens lay."""

from collections.abc import Sequence
from functools import lru_cache

from domain.games.cluk_cluk.state import WEIGHTS, Action, Day, Piles


@lru_cache(maxsize=4096)
def sizes_of(plates: Piles) -> tuple[int, ...]:
    return tuple([sum(map(WEIGHTS.__getitem__, plate)) for plate in plates])


def strike(
    day: Day | None, sizes: Sequence[int], eggs: Sequence[int], played: Sequence[Action | None]
) -> list[int]:
    """By seat, the eggs gained (or, below zero, lost) to the event card."""
    match day:
        case "farmer":
            found = [
                size if card != "hide" else -1 for size, card in zip(sizes, played, strict=True)
            ]
            largest = max(0, *found)
            return [
                -((held + 1) // 2) if size == largest else 0
                for size, held in zip(found, eggs, strict=True)
            ]
        case "weasel":
            return [-1 if held else 0 for held in eggs]
        case "great_day":
            return [1] * len(eggs)
        case _:
            return [0] * len(eggs)


@lru_cache(maxsize=4096)
def laying(sizes: tuple[int, ...]) -> tuple[int, ...]:
    """By seat, the eggs laid."""
    order = sorted(set(sizes), reverse=True)

    def eggs(size: int) -> int:
        if size == order[0]:
            return 3 if sizes.count(size) == 1 else 2
        if size == order[-1]:
            return 0
        return {1: 2, 2: 1}.get(order.index(size), 0)

    return tuple(eggs(size) for size in sizes)
