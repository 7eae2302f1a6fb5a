"""The queries of routes that answer a page at a time."""

from typing import Any, TypedDict

from service.api.shapes import Count, Positive
from service.errors import invalid
from service.storage.ids import is_id


class ListPage(TypedDict, total=False):
    """`limit` is 50 unless given, and counts as 200 at most. `cursor` is the last page's `next`."""

    limit: Positive
    cursor: str


class LogPage(TypedDict, total=False):
    """Events after seq `after`. `limit` is 500 unless given, and counts as 1,000 at most."""

    after: Count
    limit: Positive


def list_span(query: Any) -> tuple[int, str | None]:
    """Return the limit and the cursor of a `ListPage`."""
    cursor = query.get("cursor")
    if cursor is not None and not is_id(cursor):
        raise invalid("cursor", "give the `next` of the page before, unchanged")
    return list_limit(query), cursor


def list_limit(query: Any) -> int:
    return int(min(query.get("limit", 50), 200))


def log_span(query: Any) -> tuple[int, int]:
    """Return the `after` and the limit of a `LogPage`."""
    return query.get("after", 0), min(query.get("limit", 500), 1000)
