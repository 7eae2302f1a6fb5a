"""Builds the paths and bodies of requests."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, TypeVar
from urllib.parse import quote

from roost.client._errors import Refused

T = TypeVar("T")

_ATTEMPTS = 20


def game_path(game_id: str, rest: str = "") -> str:
    return f"/v1/games/{_segment(game_id)}{rest}"


def ladder_path(ladder_id: str, rest: str = "") -> str:
    return f"/v1/ladders/{_segment(ladder_id)}{rest}"


def submissions_path(ladder_id: str, submission_id: str | None = None) -> str:
    one = "" if submission_id is None else f"/{quote(submission_id, safe='')}"
    return ladder_path(ladder_id, f"/submissions{one}")


def player_path(name: str) -> str:
    return f"/v1/players/{_segment(name)}"


def token_path(token_id: str) -> str:
    return f"/v1/me/tokens/{_segment(token_id)}"


def filter_query(filters: Mapping[str, object]) -> dict[str, Any]:
    """Turn the filters of a search into query parameters."""
    given = without_none(**filters).items()
    return {name: it.isoformat() if isinstance(it, date) else it for name, it in given}


def _segment(some_id: str) -> str:
    """Escape an id, so that one such as `..` cannot reach another route."""
    return quote(some_id, safe="", errors="replace").replace(".", "%2E")


def without_none(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def again_if_stale(attempt: Callable[[], T], attempts: int = _ATTEMPTS) -> T:
    """Repeat a request that is wanted whatever has happened since the game or ladder was read."""
    for _ in range(attempts - 1):
        try:
            return attempt()
        except Refused as error:
            if error.code != "stale":
                raise
    return attempt()
