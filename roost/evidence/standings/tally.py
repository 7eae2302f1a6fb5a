"""Running totals of results. They are all that the standings need, and they ignore order."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from struct import pack

from domain.ladders.results import GameResult, SeatResult

_HalfPoints = Counter[tuple[int, int]]
"""By the numbers of two competitors: twice what the first scored against the second."""


@dataclass
class Totals:
    """`games` and `wins` are of counted games. The rest are of all games."""

    games: int = 0
    wins: Fraction = Fraction(0)
    missed: int = 0
    forfeits: int = 0
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0


class Tally:
    """`missed` counts, for two competitors, the games that the first missed and the second did not.

    `numbers` gives each competitor the number that it has in `deals`.
    """

    def __init__(self, results: Iterable[GameResult] = ()) -> None:
        self.totals: defaultdict[str, Totals] = defaultdict(Totals)
        self.points: defaultdict[tuple[str, str], float] = defaultdict(float)
        self.missed: Counter[tuple[str, str]] = Counter()
        self.numbers: dict[str, int] = {}
        self._single: defaultdict[int, Counter[bytes]] = defaultdict(Counter)
        self._paired: defaultdict[Hashable, _HalfPoints] = defaultdict(Counter)
        for result in results:
            self.add(result)

    def add(self, result: GameResult) -> None:
        counts = result.not_counted is None
        for seat in result.seats:
            totals = self.totals[seat.name]
            totals.missed += seat.missed and counts
            totals.forfeits += seat.forfeited
            totals.timeouts += seat.timeouts
            totals.thinking_ms += seat.thinking_ms
            totals.faults += seat.faults
        if counts:
            came = [seat for seat in result.seats if not seat.missed]
            for absent, present in product([it for it in result.seats if it.missed], came):
                self.missed[absent.name, present.name] += 1
            self._count([seat for seat in came if seat.rank is not None], result.deal)

    def rated(self) -> list[str]:
        """Return, in order of name, the competitors who can be compared with another."""
        played = (name for name, totals in self.totals.items() if totals.games)
        return sorted({*played, *(name for pair in self.missed for name in pair)})

    def deals(self) -> dict[int, Counter[bytes]]:
        """Count the deals that had each result, by the number of competitors in them.

        A result is their numbers, in two bytes each, and then a byte for each pair of them, row by
        row: twice what the first scored against the second.
        """
        deals = defaultdict[int, Counter[bytes]](Counter)
        for size, results in self._single.items():
            deals[size] = results.copy()
        for half_points in self._paired.values():
            _add_deal(deals, half_points)
        return deals

    def count_results(self) -> int:
        """Return the number of different results that are kept."""
        return sum(map(len, self._single.values()))

    def copy(self) -> "Tally":
        """Return a copy of a tally that has no paired deals."""
        own = copy(self)
        own.totals = defaultdict(Totals, {name: copy(it) for name, it in self.totals.items()})
        own.points, own.missed = self.points.copy(), self.missed.copy()
        own.numbers = self.numbers.copy()
        own._single = defaultdict(Counter, self.deals())
        return own

    def _count(self, seats: Sequence[SeatResult], deal: Hashable | None) -> None:
        winners = sum(seat.rank == 1 for seat in seats)
        for seat in seats:
            self.numbers.setdefault(seat.name, len(self.numbers))
            self.totals[seat.name].games += 1
            if seat.rank == 1:
                self.totals[seat.name].wins += Fraction(1, winners)
        half_points: _HalfPoints = Counter() if deal is None else self._paired[deal]
        for one, other in permutations(seats, 2):
            halves = 1 if one.rank == other.rank else 2 * ((one.rank or 0) < (other.rank or 0))
            self.points[one.name, other.name] += halves / 2
            half_points[self.numbers[one.name], self.numbers[other.name]] += halves
        if deal is None:
            _add_deal(self._single, half_points)


def _add_deal(deals: defaultdict[int, Counter[bytes]], half_points: _HalfPoints) -> None:
    if members := sorted({one for one, _ in half_points}):
        scores = bytes([half_points[pair] for pair in product(members, members)])
        deals[len(members)][pack(f"<{len(members)}H", *members) + scores] += 1
