"""Types of answers: feed. `./run generate` writes this file; do not edit it."""

from typing import Literal, NotRequired, TypedDict

from roost.client.shapes.games import GameSummary
from roost.client.shapes.history import DisputeSummary


class FeedEntry(TypedDict):
    type: Literal["created", "started", "finished", "cancelled", "voided", "ruled"]
    at: str
    game: GameSummary
    dispute: NotRequired[DisputeSummary]
    cursor: str


class FeedPage(TypedDict):
    entries: list[FeedEntry]
    next: str
    more: bool
