"""One page of a list."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the following page, if there is one
