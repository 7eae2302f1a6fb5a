"""Reads a class list: names alone, or a spreadsheet's CSV with a column of names and one of ids."""

import csv
import re
from collections.abc import Sequence
from itertools import product
from typing import TypedDict

from domain.errors import RuleViolation, invalid
from domain.names import clean_name, normalize_name, player_id
from domain.text import join_words

Rows = list[list[str]]

LONGEST_ID = 64

_MOST_TITLE_LINES = 10
_NAME = re.compile(r"((student|full|player|user|display) ?)?names?")
_OTHER_NAME = re.compile(r"students?|players?")
_FIRST_NAME = re.compile(r"(first|given|fore) ?names?")
_LAST_NAME = re.compile(r"(last|family|sur) ?name")
_STUDENT_ID = re.compile(r"(student|matriculation|sis user) ?(id|number|no)( number)?|id number")
_OTHER_ID = re.compile(r"id|user ?id")


class ClassList(TypedDict):
    """The `names` in a class list, and their `student_ids`, if it has a column of those.

    `columns` are the cells of its first line. `names` is empty if their column is not known.
    """

    names: list[str]
    student_ids: dict[str, str]
    columns: list[str]


def read_class_list(
    text: str, name_column: str | None = None, id_column: str | None = None
) -> ClassList:
    """Read the text of a class list. A column is given by its heading, or its number from 1."""
    rows = _rows(text, is_table=name_column is not None)
    if not rows:
        raise invalid("text", "it has no names")
    first, headings = rows[0], _headings(rows)
    found = _name_columns(headings)
    names = [_column(name_column, first, "name_column")] if name_column else found
    if len(first) == 1 and not _matching(headings, _STUDENT_ID):
        names = [0]
    elif not names and len(rows) == 1 and not any(cell.isdecimal() for cell in first):
        rows, names = [[name] for name in first if name], [0]  # as in "ada, bob, cy"
    elif not names:
        return {"names": [], "student_ids": {}, "columns": first}
    ids = _matching(headings, _STUDENT_ID) or _matching(headings, _OTHER_ID)
    ids = [_column(id_column, first, "id_column")] if id_column else ids[:1]
    has_headings = found or any(it and not it.isdecimal() for it in (name_column, id_column))
    people = _people(rows[1:] if has_headings or (ids and not id_column) else rows, names, ids)
    student_ids = {name: student_id for name, student_id in people.items() if student_id}
    return {"names": list(people), "student_ids": student_ids, "columns": first}


def _rows(text: str, *, is_table: bool) -> Rows:
    """Split the text into cells. Lines that are no table are a name each, commas and all."""
    lines = re.sub(r"\A\ufeff?(sep=.\r?\n)?", "", text).splitlines(keepends=True)
    by_tabs, by_semicolons, by_commas = (_split(lines, delimiter) for delimiter in "\t;,")
    # A spreadsheet puts no space after a comma, as "Lovelace, Ada" does.
    names = [re.fullmatch(r"[^\d,]+(, [^\d,]+)?", line) for line in lines if line.strip()]
    is_plain = len(names) > 1 and all(names) and not is_table
    tables = by_tabs, by_semicolons, by_commas
    for rows, start in product(tables, range(_MOST_TITLE_LINES)):
        if start < len(rows) and _is_wide(rows[start]) and _name_columns(_headings(rows[start:])):
            return rows[start:]
    for rows in tables[:2] if is_plain else tables:
        if 2 * len(wide := list(filter(_is_wide, rows))) > len(rows):
            return rows[rows.index(wide[0]) :]
    titles = [n for n, row in enumerate(by_tabs[:3]) if _name_columns(_headings([row]))]
    return by_tabs[min(titles, default=0) :]


def _is_wide(row: list[str]) -> bool:
    return sum(map(bool, row)) > 1


def _headings(rows: Rows) -> list[str]:
    return [re.sub(r"[\W_]+", " ", normalize_name(cell)).strip() for cell in rows[0]]


def _split(lines: Sequence[str], delimiter: str) -> Rows:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise invalid("text", f"it is no list of names: {error}") from None
    rows = [row for row in rows if any(row)]
    width = max((max(n for n, cell in enumerate(row, 1) if cell) for row in rows), default=0)
    return [(row + [""] * width)[:width] for row in rows]


def _name_columns(headings: list[str]) -> list[int]:
    """Return the column of names, or those of first and last names. Return none if in doubt."""
    whole = _matching(headings, _NAME)
    if len(headings) > 1:
        whole = whole or _matching(headings, _OTHER_NAME)
    parts = _matching(headings, _FIRST_NAME)[:1] + _matching(headings, _LAST_NAME)[:1]
    return whole if len(whole) == 1 else parts if len(parts) == 2 and not whole else []


def _matching(headings: list[str], pattern: re.Pattern[str]) -> list[int]:
    return [number for number, heading in enumerate(headings) if pattern.fullmatch(heading)]


def _column(given: str, first: list[str], field: str) -> int:
    for number, cell in enumerate(first):
        if given == str(number + 1) or (
            not given.isdecimal() and normalize_name(given) == normalize_name(cell)
        ):
            return number
    raise invalid(field, f"there is no column {given!r}; the first line has {quoted(first)}")


def _people(rows: Rows, name_columns: list[int], id_columns: list[int]) -> dict[str, str]:
    """Return each name's id, which may be empty."""
    people: dict[str, tuple[str, str]] = {}
    seen: dict[str, list[str]] = {}
    for row in rows:
        name = " ".join(row[column] for column in name_columns).strip()
        student_id = "".join(row[column] for column in id_columns)
        try:
            name = clean_name(name)
        except RuleViolation:
            what = f"{name[:80]!r} cannot be" if name else f"{quoted(row):.80} lacks"
            raise invalid("text", f"{what} a player's name, of 1 to 32 characters") from None
        if len(name) > 32 or len(student_id) > LONGEST_ID:
            raise invalid("text", f"{name[:80]!r} is over 32 characters, or has too long an id")
        people.setdefault(player_id(name), (name, student_id))
        rest = [cell for column, cell in enumerate(row) if column not in name_columns]
        if seen.setdefault(player_id(name), rest) != rest:
            raise invalid("text", f"two students are called {name!r}; tell them apart")
    if not people:
        raise invalid("text", "it has no names")
    return dict(people.values())


def quoted(cells: Sequence[str]) -> str:
    return join_words([repr(cell[:40]) for cell in cells[:12]])
