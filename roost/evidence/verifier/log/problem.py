"""What an audit finds."""

from collections.abc import Iterable
from math import inf
from typing import TypedDict

from domain.text import escape_controls

_MAX_DETAIL_LENGTH = 600


class Problem(TypedDict):
    """A fault, in plain words. `seq` is the event's place in the log; null if no event is meant."""

    seq: int | None
    detail: str


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sort problems by seq, and make them safe to print: they quote an untrusted file."""
    ordered = sorted(problems, key=lambda problem: problem["seq"] or inf)
    return [{"seq": problem["seq"], "detail": _printable(problem["detail"])} for problem in ordered]


def _printable(detail: str) -> str:
    return escape_controls(detail[:_MAX_DETAIL_LENGTH]) + (
        "..." if len(detail) > _MAX_DETAIL_LENGTH else ""
    )
