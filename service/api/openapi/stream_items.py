"""What the routes that stream send, item by item."""

from typing import NotRequired, TypedDict

from roost.evidence.protocol.statements import EvidenceFile
from service.api.routes.feed import FeedEntry
from service.api.routes.replays import ReplayFile
from service.api.shapes import AnyEvent, AnySnapshot, any_of, compose


class UnreadableGame(TypedDict):
    """A finished game whose replay the server cannot give."""

    id: str
    error: str


class FeedMessage(TypedDict):
    """A server-sent event of a feed's stream."""

    id: str
    data: NotRequired[FeedEntry]


ITEMS = {
    "/v1/feed/stream": FeedMessage,
    "/v1/me/feed/stream": FeedMessage,
    "/v1/games/{id}/stream": compose(
        "GameMessage", doc="A server-sent event of a game's stream.", id=str, data=AnyEvent
    ),
    "/v1/me/stream": compose(
        "TurnMessage", doc="A server-sent event of a player's stream.", data=AnySnapshot
    ),
    "/v1/replays": any_of((ReplayFile, EvidenceFile, UnreadableGame)),
}
"""The type of one item, by the route's path."""
