"""The standings of a contest: a row for each competitor, the cross table and the verdict."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypedDict

from domain.ladders.bradley_terry import Fit
from domain.ladders.intervals import Z95, wilson
from domain.ladders.tally import Tally, Totals


class Row(TypedDict):
    """`elo` is 0 for the average competitor, and `elo_interval` is its 95% interval, low and high.

    Both are null until a game is counted. A shared win counts as a fraction.
    """

    name: str
    elo: int | None
    elo_interval: list[int] | None
    games: int
    wins: float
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
    tally: Tally, entered: Iterable[str] = (), shown: Callable[[str], str] = str
) -> Standings:
    """Rank the competitors, best first. Those of `entered` with no counted game come last.

    `shown` gives what the verdict calls each of them.
    """
    rated = tally.rated()
    rows = []
    verdict = _verdict(None, "No game has been counted yet.")
    if rated:
        fit = Fit(len(rated), tally.deals())
        # Rounded, so that equal results are ordered by name and not by rounding errors.
        order = sorted(range(len(rated)), key=lambda number: -round(fit.elo[number], 3))
        rows = [_row(rated[n], tally.totals[rated[n]], (fit.elo[n], fit.errors[n])) for n in order]
        verdict = _judge(fit, order, list(map(shown, rated)))
    unrated = sorted({*entered, *tally.totals}.difference(rated))
    rows += [_row(who, tally.totals.get(who, Totals()), None) for who in unrated]
    return Standings(rows, verdict)


def head_to_head(tally: Tally) -> list[HeadToHead]:
    """Return the cross table: one item for each ordered pair that has met."""
    table: list[HeadToHead] = []
    for (one, other), games in sorted(tally.meetings.items()):
        points = tally.points[one, other]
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


def _row(name: str, totals: Totals, estimate: tuple[float, float] | None) -> Row:
    elo, interval = None, None
    if estimate:
        mean, error = estimate
        elo, interval = round(mean), [round(mean - Z95 * error), round(mean + Z95 * error)]
    wins = totals.wins
    return {
        "name": name,
        "elo": elo,
        "elo_interval": interval,
        "games": totals.games,
        "wins": int(wins) if wins.denominator == 1 else round(float(wins), 6),
        "forfeits": totals.forfeits,
        "timeouts": totals.timeouts,
        "thinking_seconds": totals.thinking_ms / 1000,
        "faults": totals.faults,
    }


def _judge(fit: Fit, order: list[int], rated: list[str]) -> Verdict:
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
