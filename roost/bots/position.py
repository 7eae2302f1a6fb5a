"""The types of a bot: it is a function from a position to a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

Move = Mapping[str, Any]
"""A command, such as `{"type": "steal", "target": 1}`: usually one of `snapshot["legal"]`."""


@dataclass(frozen=True)
class Position:
    """All that a bot gets. `snapshot` and `events` are the JSON that HTTP gives to its seat."""

    snapshot: dict[str, Any]
    events: Sequence[dict[str, Any]]
    random: Random


Bot = Callable[[Position], Move]
