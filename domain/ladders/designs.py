"""Balanced designs for tables of three seats or more.

Entrants stand in a circle. A *base table* is played once from each position of the circle, so it
gives everyone every seat once. Two entrants then meet as often as their distance occurs within the
base tables. So the design is balanced when all distances occur equally often: a difference family.
"""

from functools import lru_cache
from itertools import permutations
from random import Random

_MOST_TRIALS = 100_000


@lru_cache(maxsize=64)
def base_tables(size: int, seats: int) -> tuple[tuple[int, ...], ...]:
    """Return base tables in which all distances occur equally often, or as nearly as was found.

    Up to 40 entrants the result is always exact.
    """
    pairs = seats * (seats - 1)
    # In an even circle, two who stand opposite are counted from both sides.
    unit = (size - 1) * (1 if size % 2 else 2)
    fewest = next(count for count in range(1, size) if count * pairs % unit == 0)
    if seats == 3 and size % 4 == 2:
        # Three distances add up to an even number, so this circle needs an even count of each.
        return _search(size, seats, 2 * (size - 1), exact=False)
    if all(size % factor for factor in range(2, seats)):
        return _search(size, seats, fewest, exact=True) or _progressions(size, seats)
    return _search(size, seats, fewest, exact=True) or _search(size, seats, size - 1, exact=False)


def _progressions(size: int, seats: int) -> tuple[tuple[int, ...], ...]:
    """Return evenly spaced tables. They are balanced if `size` has no factor below `seats`."""
    spacings = range(1, size // 2 + 1)
    return tuple(tuple(seat * spacing % size for seat in range(seats)) for spacing in spacings)


def _search(size: int, seats: int, count: int, *, exact: bool) -> tuple[tuple[int, ...], ...]:
    """Move one entrant at a time to where it evens out the distances most.

    If no balanced design is found, return the best one; or, with `exact`, nothing.
    """
    random = Random(0).random  # the only method whose results Python promises to keep
    tables = [sorted(range(size), key=lambda _: random())[:seats] for _ in range(count)]
    excess = [0] + [-count * seats * (seats - 1) // (size - 1)] * (size - 1)
    for table in tables:
        for one, other in permutations(table, 2):
            excess[one - other] += 1

    def change(entrant: int, others: list[int], by: int) -> None:
        for other in others:
            excess[entrant - other] += by
            excess[other - entrant] += by

    def error_with(entrant: int, others: list[int]) -> int:
        change(entrant, others, 1)
        error = sum(excess[entrant - other] for other in others)
        change(entrant, others, -1)
        return error + sum(excess[entrant - other] for other in others)

    best, least = tuple(map(tuple, tables)), sum(n * n for n in excess)
    for _ in range(_MOST_TRIALS // size):
        if not least:
            break
        table = tables[int(random() * count)]
        change(table.pop(int(random() * seats)), table, -1)
        free = (entrant for entrant in range(size) if entrant not in table)
        chosen = min(free, key=lambda entrant: error_with(entrant, table) + random())
        change(chosen, table, 1)
        table.append(chosen)
        if (error := sum(n * n for n in excess)) < least:
            best, least = tuple(map(tuple, tables)), error
    return () if exact and least else best
