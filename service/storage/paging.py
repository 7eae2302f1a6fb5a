"""One page of a list."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
_WithId = TypeVar("_WithId", bound=Mapping[str, Any])


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the following page, if there is one


def first_page(items: Iterable[_WithId], limit: int) -> Page[_WithId]:
    """Return up to `limit` items. If more follow, the cursor is the last one's id."""
    found = list(islice(items, limit + 1))
    return Page(found[:limit], found[limit - 1]["id"] if len(found) > limit else None)
