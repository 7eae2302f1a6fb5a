"""The round-robin schedule: who sits where in each game."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, TypeVar

from domain.ladders.designs import base_tables

T = TypeVar("T")


class RoundRobin(Generic[T]):
    """An endless schedule, in cycles of `cycle_games` games. It depends only on its arguments.

    In each cycle every pair meets equally often, and everyone has every seat equally often.
    (`designs.py` has the exception, for large rosters at large tables.)

    With `paired`, each table plays one game for each seat, one after another, moving round by a
    seat each time. Those games have the same `deal`. Two seats are always scheduled in that way.
    """

    def __init__(self, roster: Sequence[T], seats: int, *, paired: bool = False) -> None:
        size = len(roster)
        if not 2 <= seats <= size:
            raise ValueError(f"a round robin at {seats} seats needs at least {seats} entrants")
        self._roster = list(roster)
        self._rotations = seats if paired or seats in (2, size) else 1
        self._tables = _pairs(size) if seats == 2 else _tables(size, seats)
        self.cycle_games = len(self._tables) * self._rotations

    def deal(self, number: int) -> int:
        """Return the deal of game `number`, for a paired schedule. Both count from 0."""
        return number // self._rotations

    def seating(self, number: int, order: Callable[[T], bytes] | None = None) -> list[T]:
        """Return the entrant in each seat of game `number`.

        `order` is a key by which to sort the table before it is rotated, in place of the usual way.
        """
        cycle, index = divmod(self.deal(number), len(self._tables))
        table = [self._roster[entrant] for entrant in self._tables[index]]
        if order:
            table.sort(key=order)
        elif len(table) > 2:
            # Who follows whom matters, so it changes with each cycle, and is then reversed.
            random = Random(cycle // 2)
            table.sort(key=lambda _: random.random())
            table = table[::-1] if cycle % 2 else table
        shift = number % self._rotations
        return table[shift:] + table[:shift]


def _pairs(size: int) -> list[tuple[int, ...]]:
    """List every pair by the circle method: in rounds, in each of which all play once."""
    circle = size - 1 + size % 2
    pairs: list[tuple[int, ...]] = []
    for turn in range(circle):
        if circle < size:
            pairs.append((turn, circle))
        pairs += [((turn + n) % circle, (turn - n) % circle) for n in range(1, circle // 2 + 1)]
    return pairs


def _tables(size: int, seats: int) -> list[tuple[int, ...]]:
    """List a balanced design's tables: in rounds, in each of which all have every seat once."""
    if size == seats:
        return [tuple(range(size))]
    return [
        tuple((entrant + shift) % size for entrant in base)
        for base in base_tables(size, seats)
        for shift in range(size)
    ]
