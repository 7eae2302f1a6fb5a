"""Following all games, or all of your own, from a cursor."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Annotated, NotRequired, TypedDict

import orjson
from flask import Response, request

from domain.log.schema import Between
from domain.log.timestamps import Timestamp
from domain.table.views import Summary
from service.api import streaming
from service.api.calls import Call
from service.api.routes.paging import list_limit
from service.api.routes.play import PollSeconds
from service.api.routing import ApiBlueprint
from service.api.shapes import Positive
from service.disputes.report import DisputeSummary
from service.players.caller import Player
from service.storage.feed_entries import EntryType
from service.use_cases import UseCases

blueprint = ApiBlueprint("Feed", __name__)

_ENTRIES_A_CHUNK = 200


class FeedEntry(TypedDict):
    """One thing that happened to a game."""

    type: EntryType
    at: Timestamp
    game: Summary
    dispute: NotRequired[DisputeSummary]
    cursor: str


class FeedPage(TypedDict):
    """Entries of a feed, oldest first."""

    entries: list[FeedEntry]
    next: str
    more: bool


class FeedStart(TypedDict, total=False):
    """A cursor that is too old, or is from before a restore, is refused as `stale`."""

    cursor: Annotated[str, Between(0, 500)]


class FeedQuery(FeedStart, total=False):
    """A cursor that is too old, or is from before a restore, is refused as `stale`."""

    limit: Positive
    wait: PollSeconds


@blueprint.add("GET /v1/feed", FeedPage, query=FeedQuery, cost=5, errors=("stale",))
def feed(call: Call, uses: UseCases) -> FeedPage:
    """What has happened to public games since a cursor.

    Keep `next`, and give it as `cursor`: you then get each entry once, in each game's order.
    """
    return _page(call, uses, None)


@blueprint.add(
    "GET /v1/feed/stream", streaming.MEDIA_TYPE, query=FeedStart, cost=5, errors=("stale",)
)
def feed_stream(call: Call, uses: UseCases) -> Response:
    """Follow the public feed. Each `data` is an entry, and each `id` a cursor.

    It resumes after `Last-Event-ID`, or else `cursor`. An `id` may come alone, with no entry.
    """
    return _stream(call, uses, None)


@blueprint.add("GET /v1/me/feed", FeedPage, player=True, query=FeedQuery, cost=5, errors=("stale",))
def my_feed(call: Call, uses: UseCases) -> FeedPage:
    """What has happened to your games since a cursor, with the rulings on your disputes.

    Your games are those that you created, or in which you have a seat or one reserved, private ones
    too. It is read as `/v1/feed` is.
    """
    return _page(call, uses, call.caller.require_player())


@blueprint.add(
    "GET /v1/me/feed/stream",
    streaming.MEDIA_TYPE,
    player=True,
    query=FeedStart,
    cost=5,
    errors=("stale",),
)
def my_feed_stream(call: Call, uses: UseCases) -> Response:
    """Follow your own feed, as `/v1/feed/stream` does the public one."""
    return _stream(call, uses, call.caller.require_player())


def _page(call: Call, uses: UseCases, player: Player | None) -> FeedPage:
    limit, seconds = list_limit(call.query), call.query.get("wait")
    page: FeedPage = call.present(uses.feed.read(player, call.query.get("cursor") or None, limit))
    if seconds and not (page["entries"] or page["more"]):
        later = _later_pages(call, uses, player, page["next"], limit, seconds)
        with call.long_poll(), closing(later):
            for page in call.checked(later):
                if page["entries"] or page["more"] or streaming.has_client_left():
                    break
    return page


def _stream(call: Call, uses: UseCases, player: Player | None) -> Response:
    sent = request.headers.get("Last-Event-ID") or call.query.get("cursor") or None
    # It is read at once, so that a bad cursor gets its error.
    first: FeedPage = call.present(uses.feed.read(player, sent, _ENTRIES_A_CHUNK))

    def chunks() -> Iterator[bytes]:
        yield _messages(first, sent)
        cursor = first["next"]
        for page in _later_pages(call, uses, player, cursor, _ENTRIES_A_CHUNK, math.inf):
            yield _messages(page, cursor)
            cursor = page["next"]

    return call.stream(chunks(), rests=False)


def _later_pages(
    call: Call, uses: UseCases, player: Player | None, cursor: str, limit: int, seconds: float
) -> Generator[FeedPage, None, None]:
    """Yield pages as entries come, and an empty one every few seconds. Each read takes a slot."""
    with closing(uses.feed.changes(player, seconds)) as changes:
        for is_due in changes:
            if not is_due:
                yield {"entries": [], "next": cursor, "more": False}
            while is_due:
                with call.meter.slot(may_refuse=False):
                    page: FeedPage = call.present(uses.feed.read(player, cursor, limit))
                yield page
                cursor, is_due = page["next"], page["more"]


def _messages(page: FeedPage, cursor: str | None) -> bytes:
    """Encode a page that follows `cursor`. If `next` is further than its entries, send that too."""
    entries = page["entries"]
    messages = [f"id: {it['cursor']}\ndata: ".encode() + orjson.dumps(it) for it in entries]
    if page["next"] != (entries[-1]["cursor"] if entries else cursor):
        messages.append(f"id: {page['next']}".encode())
    return b"".join(message + b"\n\n" for message in messages)
