"""The end of a round: the event card strikes, then the chickens lay."""

from collections.abc import Sequence
from functools import lru_cache

from domain.games.cluk_cluk.state import WEIGHTS, Action, Day, Piles


@lru_cache(maxsize=4096)
def sizes_of(plates: Piles) -> tuple[int, ...]:
    """Return the size of each seat's chicken: the total weight of its plate."""
    return tuple([sum(map(WEIGHTS.__getitem__, plate)) for plate in plates])


def strike(
    day: Day | None, sizes: Sequence[int], eggs: Sequence[int], played: Sequence[Action | None]
) -> list[int]:
    """Return the eggs that each seat gains from the event card. A loss is negative."""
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
    """Return the eggs that each seat lays, which depends on how its size ranks."""
    order = sorted(set(sizes), reverse=True)

    def eggs(size: int) -> int:
        if size == order[0]:
            return 3 if sizes.count(size) == 1 else 2
        if size == order[-1]:
            return 0
        return {1: 2, 2: 1}.get(order.index(size), 0)

    return tuple(eggs(size) for size in sizes)
