"""Running totals of results. They are all that the standings need, and they ignore order."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from domain.ladders.bradley_terry import Deal
from domain.ladders.results import GameResult

_Ranks = tuple[tuple[str, int], ...]


@dataclass
class Totals:
    """`games` and `wins` are of counted games. The rest are of all games."""

    games: int = 0
    wins: Fraction = Fraction(0)
    forfeits: int = 0
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0


class Tally:
    def __init__(self, results: Iterable[GameResult] = ()) -> None:
        self.totals: defaultdict[str, Totals] = defaultdict(Totals)
        self.meetings: Counter[tuple[str, str]] = Counter()
        self.points: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._single: Counter[_Ranks] = Counter()
        self._paired: defaultdict[Hashable, list[_Ranks]] = defaultdict(list)
        for result in results:
            self.add(result)

    def add(self, result: GameResult) -> None:
        for seat in result.seats:
            totals = self.totals[seat.name]
            totals.forfeits += seat.forfeited
            totals.timeouts += seat.timeouts
            totals.thinking_ms += seat.thinking_ms
            totals.faults += seat.faults
        if result.not_counted is None:
            ranks = sorted((s.name, s.rank) for s in result.seats if s.rank is not None)
            self._count(tuple(ranks), result.deal)

    def rated(self) -> list[str]:
        """Return the competitors who have a counted game, in order of name."""
        return sorted(competitor for competitor, totals in self.totals.items() if totals.games)

    def deals(self) -> Counter[Deal]:
        """Count the deals that had each result. Competitors are indexes into `rated()`."""
        index = {competitor: number for number, competitor in enumerate(self.rated())}

        def numbered(games: Iterable[_Ranks]) -> Deal:
            return tuple([tuple([(index[who], rank) for who, rank in game]) for game in games])

        deals = Counter({numbered([game]): times for game, times in self._single.items()})
        deals.update(numbered(sorted(games)) for games in self._paired.values())
        return deals

    def _count(self, ranks: _Ranks, deal: Hashable | None) -> None:
        winners = [competitor for competitor, rank in ranks if rank == 1]
        for competitor in winners:
            self.totals[competitor].wins += Fraction(1, len(winners))
        for competitor, _ in ranks:
            self.totals[competitor].games += 1
        for (one, rank), (other, theirs) in permutations(ranks, 2):
            self.meetings[one, other] += 1
            self.points[one, other] += 1.0 if rank < theirs else 0.5 if rank == theirs else 0.0
        if deal is None:
            self._single[ranks] += 1
        else:
            self._paired[deal].append(ranks)
