"""How a use case adds something to the store without knowing of any limit.

It returns a `Proposal`, which says what the request would add. The edge of the API checks that
against the limits, and only then carries it out. So a refusal has changed nothing.
"""

from collections.abc import Callable, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")

Addition = Literal[
    "player",
    "seat",  # in an unfinished game
    "table",  # an unfinished game of the caller's making
    "game",
    "bot_game",
    "dispute",
    "ladder",
    "bot_ladder",  # one whose house-bot games are counted later, as they start
    "ladder_change",
    "submission",
]


class Proposal(NamedTuple, Generic[T]):
    """What a request would add, and the function that does it. A repeated request adds nothing."""

    adds: Sequence[Addition]
    carry_out: Callable[[], T]
    earlier_disputes: int = 0  # by the caller, over the same game
