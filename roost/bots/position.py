"""The types of a bot: it is a function from a position to a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Self

Move = Mapping[str, Any]
"""A command, such as `{"type": "steal", "target": 1}`: usually one of `snapshot["legal"]`."""


@dataclass(frozen=True)
class Position:
    """All that a bot gets. `snapshot` and `events` are the JSON that HTTP gives to its seat."""

    snapshot: dict[str, Any]
    events: Sequence[dict[str, Any]]
    random: Random


class LazyPosition(Position):
    """A position that gets its `events` on first use, because most bots never read them."""

    @classmethod
    def of(
        cls, snapshot: dict[str, Any], fetch: Callable[[], list[dict[str, Any]]], random: Random
    ) -> Self:
        position = cls.__new__(cls)  # `__init__` would set `events`
        vars(position).update(snapshot=snapshot, random=random, _fetch=fetch)
        return position

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        fetched: list[dict[str, Any]] = vars(self)["_fetch"]()
        return fetched

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self.snapshot, self.events, self.random)


Bot = Callable[[Position], Move]
