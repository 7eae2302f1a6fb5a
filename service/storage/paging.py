"""One page of a list."""

from collections.abc import Callable, Iterable
from itertools import islice
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the following page, if there is one


def first_page(
    items: Iterable[T], limit: int, id_of: Callable[[Any], str] = itemgetter("id")
) -> Page[T]:
    """Return up to `limit` items. If more follow, the cursor is the last one's id."""
    found = list(islice(items, limit + 1))
    return Page(found[:limit], id_of(found[limit - 1]) if len(found) > limit else None)
