"""standings.csv and games.csv, written so that a spreadsheet opens them safely."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from domain.ladders.results import GameResult, SeatResult

# Programs may read these by position, so a new column goes at the end.
_STANDINGS = (
    *("rank", "name", "kind", "status", "rating", "uncertainty", "games", "wins"),
    *("elo", "elo_low", "elo_high"),
    *("forfeits", "timeouts", "thinking_seconds", "faults", "player", "version", "missed"),
)
_LADDER_ONLY = ("kind", "status", "rating", "uncertainty", "player", "version")
_GAMES = (
    *("game", "seat", "name", "result", "rank", "forfeited"),
    *("timeouts", "thinking_seconds", "faults", "not_counted"),
)
# In much of the world a spreadsheet begins a new cell at a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])')


def standings_csv(
    rows: Iterable[Mapping[str, object]], *, ladder: bool = False, more: Sequence[str] = ()
) -> str:
    """Return the standings as CSV. With `ladder`, it has the columns that only a ladder has.

    `more` names other fields of the rows, which become the last columns.
    """
    columns = [column for column in (*_STANDINGS, *more) if ladder or column not in _LADDER_ONLY]
    lines = []
    for row in rows:
        interval = row["elo_interval"]
        low, high = interval if isinstance(interval, Sequence) else (None, None)
        cells = {**row, "elo_low": low, "elo_high": high}
        lines.append([cells[column] for column in columns])
    return as_csv(columns, lines)


def games_csv(
    results: Iterable[GameResult], shown: Callable[[str], str] = str, *, ladder: bool = False
) -> str:
    """Return CSV with a row for each seat of each game. `shown` gives what to write for a name.

    With `ladder`, it also has the time at which each game ended.
    """
    columns = (*_GAMES, "ended_at") if ladder else _GAMES
    lines = (line[: len(columns)] for result in results for line in _seat_lines(result, shown))
    return as_csv(columns, lines)


def _seat_lines(result: GameResult, shown: Callable[[str], str]) -> Iterator[Sequence[object]]:
    for number, seat in enumerate(result.seats):
        yield (
            *(result.game, None if seat.absent else number, shown(seat.name)),
            *(_outcome(seat, result), seat.rank, int(seat.forfeited)),
            *(seat.timeouts, seat.thinking_ms / 1000, seat.faults, result.not_counted),
            result.ended_at,
        )


def _outcome(seat: SeatResult, result: GameResult) -> str | None:
    if seat.absent or seat.missed:
        return "absent"
    if seat.rank is None:
        return None
    if seat.rank > 1:
        return "loss"
    return "win" if sum(other.rank == 1 for other in result.seats) == 1 else "draw"


class _Lines(list[str]):
    """A list that `csv.writer` can write to."""

    write = list.append


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_heading(columns) + csv_lines(rows)


def csv_heading(columns: Sequence[str]) -> str:
    """Return the first line of a CSV file. Without the BOM, Excel misreads names."""
    return "\ufeff" + csv_lines([columns])


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """Return rows as CSV. Text that looks like a formula gets a leading '."""
    lines = _Lines()
    writer = csv.writer(lines)
    for row in rows:
        writer.writerow(_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row)
    return "".join(lines)
