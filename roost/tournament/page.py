"""report.html: the standings with error bars, and the cross table, in one file with no script."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from domain.games.registry import GAMES
from roost.arena.report import heading
from roost.bots.text import escape_controls
from roost.evidence.standings.ranking import HeadToHead, Row
from roost.runner.standings_text import ADJUSTED_TITLE, adjusted_text, elo_text
from roost.tournament.results import Results

_PAGE = Path(__file__).with_name("report.html")
_COUNTS = ("games", "wins", "forfeits", "timeouts", "faults")


def report_html(results: Results) -> str:
    rows = results["standings"]
    ends = [end for row in rows for end in row["elo_interval"] or ()]
    scale = min([-1, *ends]), max([1, *ends])
    pairs = {(pair["name"], pair["opponent"]): pair for pair in results["head_to_head"]}
    ranked = [(row["rank"] or "", row) for row in rows]
    columns = ["Elo (95% interval)", *_COUNTS]
    if "adjusted_win_rate" in rows[0]:
        columns.append(ADJUSTED_TITLE)
    return Template(_PAGE.read_text("utf-8")).substitute(
        title=_text(f"{GAMES[results['game']].title} tournament"),
        heading=_text(heading(results)),
        verdict=_text(results["verdict"]["sentence"]),
        low=scale[0],
        high=scale[1],
        columns="".join(f'<th scope="col">{column}</th>' for column in columns),
        standings="\n".join(_standing(rank, row, scale) for rank, row in ranked),
        opponents="".join(
            f'<th scope="col" title="{_text(row["name"])}">{rank}</th>' for rank, row in ranked
        ),
        cross_table="\n".join(
            f"<tr>{_name_cells(rank, row)}"
            + "".join(_score(pairs.get((row["name"], other["name"])), results) for other in rows)
            + "</tr>"
            for rank, row in ranked
        ),
    )


def _text(text: str) -> str:
    return escape(escape_controls(text))


def _name_cells(rank: int | str, row: Row) -> str:
    return f'<td>{rank}</td><th scope="row" class="name"><bdi>{_text(row["name"])}</bdi></th>'


def _standing(rank: int | str, row: Row, scale: tuple[int, int]) -> str:
    values: Mapping[str, Any] = row
    figures = [elo_text(row), *(f"{round(values[count], 1):,}" for count in _COUNTS)]
    if "adjusted_win_rate" in row:
        figures.append(adjusted_text(row))
    cells = "".join(f"<td>{figure}</td>" for figure in figures)
    return f'<tr>{_name_cells(rank, row)}<td class="bar">{_error_bar(row, scale)}</td>{cells}</tr>'


def _error_bar(row: Row, scale: tuple[int, int]) -> str:
    if row["elo"] is None or not (interval := row["elo_interval"]):
        return "no games"
    zero, elo, low, high = (
        f"{2 + 96 * (value - scale[0]) / (scale[1] - scale[0]):.1f}%"
        for value in (0, row["elo"], *interval)
    )
    return (
        f'<svg role="img" aria-label="{interval[0]} to {interval[1]}">'
        f'<line class="zero" x1="{zero}" x2="{zero}" y1="0" y2="100%"/>'
        f'<line x1="{low}" x2="{high}" y1="50%" y2="50%"/>'
        f'<line x1="{low}" x2="{low}" y1="30%" y2="70%"/>'
        f'<line x1="{high}" x2="{high}" y1="30%" y2="70%"/>'
        f'<circle cx="{elo}" cy="50%" r="4"/></svg>'
    )


def _score(pair: HeadToHead | None, results: Results) -> str:
    if not pair:
        return '<td class="none"></td>'
    is_clear = pair["low"] > 0.5 or pair["high"] < 0.5
    if len(results["head_to_head"]) == 2:  # the only two bots, whom the verdict has compared
        is_clear = results["verdict"]["significant"]
    side = "open" if not is_clear else "ahead" if pair["score"] > 0.5 else "behind"
    detail = "{name} against {opponent}: {low:.0%} to {high:.0%}, in {games} games".format_map(pair)
    return f'<td class="{side}" title="{_text(detail)}">{pair["score"]:.0%}</td>'
