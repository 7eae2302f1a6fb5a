"""The queries of routes that answer a page at a time."""

from typing import Any, TypedDict

from service.api.shapes import Count, Positive


class ListPage(TypedDict, total=False):
    """`limit` is 50 unless given, and counts as 200 at most. `cursor` is the last page's `next`."""

    limit: Positive
    cursor: str


class LogPage(TypedDict, total=False):
    """Events after seq `after`. `limit` is 500 unless given, and counts as 1,000 at most."""

    after: Count
    limit: Positive


def list_limit(query: Any) -> int:
    return min(int(query.get("limit", 50)), 200)


def log_span(query: Any) -> tuple[int, int]:
    return query.get("after", 0), min(query.get("limit", 500), 1000)
