"""Builds the paths and bodies of requests."""

from urllib.parse import quote


def game_path(game_id: str, rest: str = "") -> str:
    return f"/v1/games/{_segment(game_id)}{rest}"


def ladder_path(ladder_id: str, rest: str = "") -> str:
    return f"/v1/ladders/{_segment(ladder_id)}{rest}"


def _segment(some_id: str) -> str:
    """Escape an id, so that one such as `..` cannot reach another route."""
    return quote(some_id, safe="", errors="replace").replace(".", "%2E")


def without_none(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
