"""Making moves, and following them."""

import re
from typing import Annotated, Any, TypedDict

from flask import Response, request

from domain.errors import invalid
from domain.log.schema import Between
from domain.text import join_words
from service.api import schemas, streaming
from service.api.routes.paging import LogPage, log_span
from service.api.routing import Call, Routes
from service.api.shapes import (
    COMMANDS,
    AnyCommand,
    AnyCommandAnswer,
    AnyEvent,
    AnySnapshot,
    Count,
    Positive,
    compose,
    list_of,
)
from service.tables import playing, viewing, watching
from service.tables.access import open_game

routes = Routes("Play")

_LONGEST_POLL_SECONDS = 60


class Moment(TypedDict, total=False):
    """Give `at`, or `after` with `wait` in seconds, or nothing for the game as it is now."""

    at: Positive
    after: Count
    wait: Annotated[float, Between(0, _LONGEST_POLL_SECONDS)]


class Resuming(TypedDict, total=False):
    after: Count


EventPage = compose(
    "EventPage",
    doc="`next` is the following page's `after`, or null at the newest event.",
    events=list_of(AnyEvent),
    next=int | None,
)


@routes.add("GET /v1/games/{id}", AnySnapshot, query=Moment)
def snapshot(call: Call) -> dict[str, Any]:
    """The game as you may see it.

    With `at`, the table just after that event. With `after` and `wait`, the answer comes as soon as
    there is a newer event than `after`, or unchanged when `wait` seconds have passed.
    """
    at, after, wait = (call.query.get(name) for name in ("at", "after", "wait"))
    if after is None:
        if wait is not None:
            raise invalid("wait", "also give `after`, the seq that you have seen")
        log = open_game(call.service, call.id, call.visitor)
        viewing.check_seq("at", at or 0, log.table.seq)
        call.charge_for_fold(at or 0)
        table = log.table_at(at) if at else log.table
        return viewing.picture(call.service, log, table, call.visitor)
    if at is not None:
        raise invalid("at", "give either `at` or `after`, not both")
    log = watching.open_after(call.service, call.id, call.visitor, after)
    if not wait or log.table.seq > after or log.table.result:
        return viewing.picture(call.service, log, log.table, call.visitor)
    release = streaming.hold_place(call)
    try:
        return watching.long_poll(call.service, log, call.visitor, after, wait)
    finally:
        release()


@routes.add(
    "POST /v1/games/{id}/commands",
    AnyCommandAnswer,
    player=True,
    body=AnyCommand,
    own_check=True,
    refusals=(403, 409),
)
def command(call: Call) -> dict[str, Any]:
    """Make a move: one of your snapshot's `legal`, with its `step`; or resign."""
    game = playing.game_at(call.service, call.id, call.visitor)
    if not isinstance(call.body, dict):
        raise invalid("body", "must be an object, such as one of the snapshot's `legal`")
    known, kind = COMMANDS[game.name], call.body.get("type")
    if not isinstance(kind, str) or kind not in known:
        raise invalid("type", f"in {game.title} it must be {join_words(known, 'or')}")
    return playing.command(
        call.service, call.id, call.visitor, schemas.load(known[kind], call.body)
    )


@routes.add("GET /v1/games/{id}/events", EventPage, query=LogPage, cost=2)
def events(call: Call) -> dict[str, Any]:
    """The log as you may see it: every seq is there, with its secrets blanked."""
    page, following = viewing.events_page(
        call.service, call.id, call.visitor, *log_span(call.query)
    )
    return {"events": page, "next": following}


@routes.add("GET /v1/games/{id}/stream", streaming.MEDIA_TYPE, query=Resuming, cost=2)
def stream(call: Call) -> Response:
    """Follow a game. Each `id` is a seq, and its `data` the event as you may see it.

    It resumes after `Last-Event-ID`, or else `after`. It ends with the game's last event, and
    answers 204 when resumed there.
    """
    after = call.query.get("after", 0)
    if last_seen := request.headers.get("Last-Event-ID"):
        if not re.fullmatch(r"[0-9]{1,15}", last_seen):
            raise invalid("Last-Event-ID", "must be the seq of the last event that you got")
        after = int(last_seen)
    log = watching.open_after(call.service, call.id, call.visitor, after)
    if log.table.result and after == log.table.seq:
        return Response(status=204)
    return streaming.event_stream(
        call, watching.game_stream(call.service, log, call.visitor, after)
    )
