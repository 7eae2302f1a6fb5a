"""Making moves, and following them."""

import re
from contextlib import closing
from typing import Annotated, Any, TypedDict

from flask import Response, request

from domain.analysis.hints import Hint
from domain.games.interface import Game
from domain.log.schema import Between
from domain.text import join_words
from service.api import schemas, streaming
from service.api.calls import Call
from service.api.routes.paging import LogPage, log_span
from service.api.routing import ApiBlueprint
from service.api.shapes import (
    AnyCommand,
    AnyCommandAnswer,
    AnyEvent,
    AnyMove,
    AnySnapshot,
    Count,
    Positive,
    commands_of,
    compose,
    list_of,
)
from service.errors import invalid
from service.games.commands import Command
from service.games.hints import hint_in
from service.games.results import EventRange, GameAt
from service.games.writer import Outcome
from service.use_cases import UseCases

blueprint = ApiBlueprint("Play", __name__)

PollSeconds = Annotated[float, Between(0, 60)]
_Hash = Annotated[str, Between(64, 64)]


class Moment(TypedDict, total=False):
    """Give `at`, or `after` with `wait` in seconds, or nothing for the game as it is now.

    `hash` is that of the event `after`.
    """

    at: Positive
    after: Count
    hash: _Hash
    wait: PollSeconds


class Resuming(TypedDict, total=False):
    after: Count
    hash: _Hash


EventPage = compose(
    "EventPage",
    doc="`next` is the following page's `after`, or null at the newest event.",
    events=list_of(AnyEvent),
    salts=list[str | None],
    next=int | None,
)


@blueprint.add("GET /v1/games/{id}", AnySnapshot, for_runners=True, query=Moment, errors=("stale",))
def snapshot(call: Call, uses: UseCases, id: str) -> GameAt:
    """The game as you may see it.

    With `at`, the table just after that event. With `after` and `wait`, the answer comes as soon as
    there is a newer event than `after`, or unchanged when `wait` seconds have passed. With `hash`
    too, it is `stale` if the log has gone back and lacks that event.
    """
    digest = _last_hash(call, call.query.get("after"))
    at, after, wait = (call.query.get(name) for name in ("at", "after", "wait"))
    if after is None:
        if wait is not None:
            raise invalid("wait", "also give `after`, the seq that you have seen")
        return uses.game_queries.moment(id, call.caller, at)
    if at is not None:
        raise invalid("at", "give either `at` or `after`, not both")
    log = uses.game_feeds.resume(id, call.caller, after, digest)
    game = GameAt(log, log.table)
    if wait and game.table.seq == after and not game.table.result:
        seen = game.table.hash
        with call.long_poll(), closing(uses.game_feeds.moments(log, call.caller, wait)) as moments:
            for game in call.checked(moments):
                if game.table.hash != seen or streaming.has_client_left():
                    break
    return game


@blueprint.add(
    "POST /v1/games/{id}/commands",
    AnyCommandAnswer,
    for_runners=True,
    player=True,
    body=AnyCommand,
    priority="urgent",
    checks_body=True,
    errors=("not_seated", "forbidden", "stale", "not_your_turn", "illegal_move", "not_running"),
)
def command(call: Call, uses: UseCases, id: str) -> Outcome:
    """Make a move: one of your snapshot's `legal`, with its `step`; or resign."""
    call.meter.admit_move()
    [result] = uses.game_commands.execute([Command(id, call.caller, call.body, validated_command)])
    if isinstance(result, Exception):
        raise result
    return result


def validated_command(game: Game[Any], body: object) -> dict[str, Any]:
    """Check a body against the commands that a game takes."""
    if not isinstance(body, dict):
        raise invalid("body", "must be an object, such as one of the snapshot's `legal`")
    known, kind = commands_of(game), body.get("type")
    if not isinstance(kind, str) or kind not in known:
        raise invalid("type", f"in {game.title} it must be {join_words(known, 'or')}")
    command: dict[str, Any] = schemas.load_quickly(known[kind], body)
    return command


@blueprint.add(
    "GET /v1/games/{id}/hint",
    compose("Hint", Hint, move=AnyMove),
    player=True,
    errors=("forbidden", "not_your_turn", "not_running"),
)
def hint(call: Call, uses: UseCases, id: str) -> Hint:
    """The move that the evaluator thinks best for you now, and why.

    Every other seat must be a house bot's, and the game not a ladder's. A game that has no
    evaluator is refused as `invalid`.
    """
    return hint_in(uses.game_queries.open(id, call.caller), call.caller)


@blueprint.add("GET /v1/games/{id}/events", EventPage, for_runners=True, query=LogPage, cost=2)
def events(call: Call, uses: UseCases, id: str) -> EventRange:
    """The log as you may see it: every seq is there, with its secrets blanked."""
    return uses.game_queries.events(id, call.caller, *log_span(call.query))


@blueprint.add(
    "GET /v1/games/{id}/stream", streaming.MEDIA_TYPE, query=Resuming, cost=2, errors=("stale",)
)
def stream(call: Call, uses: UseCases, id: str) -> Response:
    """Follow a game. Each `id` is a seq, and its `data` the event as you may see it.

    It resumes after `Last-Event-ID`, or else `after`. It ends with the game's last event, and
    answers 204 when resumed there. Give the `hash` of the last event that you got: the answer is
    then `stale` if the log has gone back and lacks that event.
    """
    after = call.query.get("after", 0)
    digest = _last_hash(call, after)
    if last_seen := request.headers.get("Last-Event-ID"):
        if not re.fullmatch(r"[0-9]{1,15}", last_seen):
            raise invalid("Last-Event-ID", "must be the seq of the last event that you got")
        if digest and int(last_seen) != after:
            digest = None  # an EventSource has got further, and repeats its first URL
        after = int(last_seen)
    log = uses.game_feeds.resume(id, call.caller, after, digest)
    if log.table.result and after == log.table.seq:
        return Response(status=204)
    return call.stream(uses.game_feeds.events(log, call.caller, after))


def _last_hash(call: Call, after: int | None) -> str | None:
    digest: str | None = call.query.get("hash")
    if digest and not after:
        raise invalid("hash", "also give `after`, the seq of that event")
    return digest and digest.lower()
