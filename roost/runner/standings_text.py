"""Standings as text, for every command that prints them."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from roost.bots.text import escape_controls

Row = Mapping[str, Any]

ADJUSTED_TITLE = "win rate without luck (95%)"

_TROUBLES = ("forfeits", "timeouts", "faults")


def elo_text(row: Row) -> str:
    """Give a row's Elo with its 95% interval, as in `+120 (+85 to +155)`."""
    if "elo" not in row:  # from a 1.0 server
        return f"{row['rating']:.1f} ± {row['uncertainty']:.1f}"
    if row["elo"] is None:
        return "no rating"
    return "{} ({} to {})".format(
        *(f"{n:+}" if n else 0 for n in (row["elo"], *row["elo_interval"]))
    )


def adjusted_text(row: Row) -> str:
    """Give a row's adjusted win rate with its 95% interval, as in `52.1% (50.3% to 53.9%)`."""
    if row["adjusted_win_rate"] is None:
        return "no games"
    return "{:.1%} ({:.1%} to {:.1%})".format(row["adjusted_win_rate"], *row["adjusted_interval"])


def standings_lines(
    rows: Sequence[Row], verdict: Row | None, scores: Sequence[Row] = ()
) -> list[str]:
    """Lay out the standings and the verdict. `scores` are one entrant's head-to-head items.

    The arena's rows have win rates, and all others have ratings.
    """
    columns = _win_rate_columns(rows) if rows and "win_rate" in rows[0] else _rating_columns(rows)
    if any("adjusted_win_rate" in row for row in rows):
        columns.append(_column(ADJUSTED_TITLE, [adjusted_text(row) for row in rows]))
    if scores:
        against = {pair["opponent"]: _score_text(pair) for pair in scores}
        cells = [against.get(row["name"], "") for row in rows]
        columns.append(_column("your score (95% interval)", cells, left=True))
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return [*lines, "", escape_controls(verdict["sentence"])] if verdict else lines


def _win_rate_columns(rows: Sequence[Row]) -> list[list[str]]:
    return [
        _column("bot", [escape_controls(row["name"]) for row in rows], left=True),
        _column("win rate", [f"{row['win_rate']:.1%}" for row in rows]),
        _column("95% interval", ["{:.1%} to {:.1%}".format(*row["interval"]) for row in rows]),
        _column("faults", [str(row["faults"]) for row in rows]),
    ]


def _rating_columns(rows: Sequence[Row]) -> list[list[str]]:
    """Forfeits, timeouts and faults each get a column if anyone has some."""
    has_elo = all("elo" in row for row in rows)
    troubles = [trouble for trouble in _TROUBLES if any(row.get(trouble) for row in rows)]
    return [
        _column("rank", [str(row.get("rank", n) or "") for n, row in enumerate(rows, 1)]),
        _column("name", [escape_controls(row["name"]) for row in rows], left=True),
        _column("Elo (95% interval)" if has_elo else "rating", [elo_text(row) for row in rows]),
        _column("games", [str(row["games"]) for row in rows]),
        _column("wins", [f"{row['wins']:.1f}".removesuffix(".0") for row in rows]),
        *(_column(trouble, [str(row[trouble]) for row in rows]) for trouble in troubles),
    ]


def _score_text(pair: Row) -> str:
    return f"{_percent(pair['score']):>4} ({pair['low']:.0%} to {pair['high']:.0%})"


def _percent(share: float) -> str:
    """Round to a whole percentage, but keep 0% for never and 100% for always."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


def _column(title: str, cells: list[str], *, left: bool = False) -> list[str]:
    width = max(map(cell_len, [title, *cells]))
    padded = ((cell, " " * (width - cell_len(cell))) for cell in [title, *cells])
    return [cell + gap if left else gap + cell for cell, gap in padded]
