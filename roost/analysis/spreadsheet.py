"""The CSV file that has a row for each decision."""

import json

from domain.ladders.spreadsheets import csv_heading, csv_lines
from domain.text import escape_controls
from roost.analysis.games import AnalysedGame

# Programs may read these by position, so a new column goes at the end.
_COLUMNS = (
    *("id", "game", "seq", "turn", "seat", "name", "kind", "by", "choices"),
    *("move", "best", "chance", "cost", "mistake", "move_text", "best_text", "file", "line"),
)

HEADING = csv_heading(_COLUMNS)


def decision_lines(game: AnalysedGame) -> str:
    """Return a game's rows. A move is written as JSON."""
    records = (
        {**game.record_of(it), "move": json.dumps(it["move"]), "best": json.dumps(it["best"])}
        for it in game.analysis["decisions"]
    )
    return csv_lines([_cell(record[column]) for column in _COLUMNS] for record in records)


def _cell(value: object) -> object:
    return escape_controls(value) if isinstance(value, str) else value
