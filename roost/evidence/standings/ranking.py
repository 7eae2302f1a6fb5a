"""The standings of a contest: a row for each competitor, the cross table and the verdict."""

from collections.abc import Callable, Collection, Iterable
from statistics import median
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from domain.ladders.intervals import Z95, wilson
from roost.evidence.standings.tally import Tally, Totals

if TYPE_CHECKING:
    from roost.evidence.standings.bradley_terry import Fit

_ENOUGH_GAMES = 30
"""On an open ladder, one who leaves need not have played more games than this."""


class Row(TypedDict):
    """`elo` is 0 for the average competitor, and `elo_interval` is its 95% interval, low and high.

    Both are null until a game is counted, and so is `rank`. A shared win counts as a fraction.
    """

    rank: int | None
    name: str
    elo: int | None
    elo_interval: list[int] | None
    games: int
    wins: float
    missed: int
    forfeits: int
    timeouts: int
    thinking_seconds: float
    faults: int


class Verdict(TypedDict):
    """Who leads, and whether its lead over every other row is significant at the 5% level."""

    leader: str | None
    significant: bool
    sentence: str


class HeadToHead(TypedDict):
    """How often `name` ranked above `opponent` (a tie is a half), with a Wilson 95% interval."""

    name: str
    opponent: str
    games: int
    score: float
    low: float
    high: float


class Standings(NamedTuple):
    rows: list[Row]
    verdict: Verdict


def standings(
    tally: Tally,
    entered: Iterable[str] = (),
    shown: Callable[[str], str] = str,
    gone: Collection[str] | None = None,
) -> Standings:
    """Rank the competitors, best first. Those of `entered` with no counted game come last.

    `shown` gives what the verdict calls each of them. `gone` is for an open ladder with scoring 2,
    and has those who left it while it ran.
    """
    rated = tally.rated()
    rows: list[Row] = []
    verdict = _verdict(None, "No game has been counted yet.")
    if rated:
        fit = _fit(tally, rated, gone)
        # Rounded, so that equal results are ordered by name and not by rounding errors.
        levels = [-round(elo, 3) for elo in fit.elo]
        order = sorted(range(len(rated)), key=levels.__getitem__)
        for number in order:
            rank = 1 + sum(level < levels[number] for level in levels)
            estimate = rank, fit.elo[number], fit.errors[number]
            rows.append(_row(rated[number], tally.totals[rated[number]], estimate))
        verdict = _judge(fit, order, list(map(shown, rated)))
    unrated = sorted({*entered, *tally.totals}.difference(rated))
    rows += [_row(who, tally.totals.get(who, Totals()), None) for who in unrated]
    return Standings(rows, verdict)


def _fit(tally: Tally, rated: list[str], gone: Collection[str] | None) -> "Fit":
    """Fit the ratings, so that an absence neither helps the absent nor reorders the others."""
    # Not at the top: NumPy takes 0.1 s and 15 MB, and most processes never rank anyone.
    from roost.evidence.standings.bradley_terry import Fit

    missed: dict[tuple[str, str], float] = dict(tally.missed)
    if gone is None:
        return Fit(tally, rated, {absent for absent, _ in missed}, missed)
    games = {name: tally.totals[name].games + tally.totals[name].missed for name in rated}
    stayed = [games[name] for name in rated if name not in gone]
    usual = min(_ENOUGH_GAMES, median(stayed or games.values()))
    leavers = {name for name in rated if name in gone and games[name] < usual}
    for name in leavers:
        owed = (usual - games[name]) / (len(rated) - 1)
        missed |= {(name, it): missed.get((name, it), 0) + owed for it in rated if it != name}
    return Fit(tally, rated, leavers, missed)


def head_to_head(tally: Tally) -> list[HeadToHead]:
    """Return the cross table: one item for each ordered pair that has met."""
    table: list[HeadToHead] = []
    for (one, other), points in sorted(tally.points.items()):
        games = round(points + tally.points[other, one])
        low, high = wilson(points, games)
        table.append(
            {
                "name": one,
                "opponent": other,
                "games": games,
                "score": round(points / games, 4),
                "low": round(low, 4),
                "high": round(high, 4),
            }
        )
    return table


def _row(name: str, totals: Totals, estimate: tuple[int, float, float] | None) -> Row:
    rank, elo, interval = None, None, None
    if estimate:
        rank, mean, error = estimate
        elo, interval = round(mean), [round(mean - Z95 * error), round(mean + Z95 * error)]
    wins = totals.wins
    return {
        "rank": rank,
        "name": name,
        "elo": elo,
        "elo_interval": interval,
        "games": totals.games,
        "wins": int(wins) if wins.denominator == 1 else round(float(wins), 6),
        "missed": totals.missed,
        "forfeits": totals.forfeits,
        "timeouts": totals.timeouts,
        "thinking_seconds": totals.thinking_ms / 1000,
        "faults": totals.faults,
    }


def _judge(fit: "Fit", order: list[int], rated: list[str]) -> Verdict:
    """Test the leader against each of the others, both ways at 5%.

    It must pass every test, so having many competitors does not make a lucky leader more likely.
    """
    first, second = order[:2]
    leader = rated[first]
    if fit.elo[first] - fit.elo[second] < 1e-3:
        return _verdict(None, f"{leader} and {rated[second]} are level.")
    for rival in order[1:]:
        if fit.z_of_lead(first, rival) <= Z95:
            doubt = f"its lead over {rated[rival]} could be luck"
            return _verdict(leader, f"{leader} is ahead, but {doubt}.")
    sentence = f"{leader} is ahead of {rated[second]} by more than luck would explain."
    return _verdict(leader, sentence, significant=True)


def _verdict(leader: str | None, sentence: str, *, significant: bool = False) -> Verdict:
    return {
        "leader": leader,
        "significant": significant,
        "sentence": sentence,
    }
