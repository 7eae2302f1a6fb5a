"""Players and their tokens."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import orjson
from flask import Response

from domain.log.schema import Between, Name
from domain.table.views import Summary
from service.api import streaming
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnySnapshot, compose, list_of
from service.common.proposals import Proposal
from service.use_cases import UseCases

blueprint = ApiBlueprint("Players", __name__)


class TurnKinds(TypedDict, total=False):
    """With `joins`, you also get each ladder game that you must join. It has `join_by`.

    With `hosted`, you also get each table that you created: on connecting, and when it has changed.
    """

    joins: Literal["true", "false"]
    hosted: Literal["true", "false"]


class NewPlayer(TypedDict):
    """A name is printable and not blank. `bot` says that a program plays under it.

    `code` is the server's registration code, if it has one.
    """

    name: Name
    bot: NotRequired[bool]
    code: NotRequired[Annotated[str, Between(1, 128)] | None]


class Profile(TypedDict):
    id: str
    name: str
    bot: bool


class Credentials(Profile):
    """A player, with a token that is shown this once."""

    token: str


Me = compose("Me", Profile, doc="The caller.", games=list_of(AnySnapshot), hosted=list[Summary])


@blueprint.add(
    "POST /v1/players",
    Credentials,
    status=201,
    body=NewPlayer,
    signs_up=True,
    priority="urgent",
    errors=("forbidden", "name_taken"),
    examples={"person": {"name": "ada"}, "program": {"name": "eggbeater", "bot": True}},
)
def register(call: Call, uses: UseCases) -> Proposal[dict[str, Any]]:
    """Become a player.

    Send a random Idempotency-Key: a repeat then gets the same token, until that is first used.
    """
    name, bot = call.body["name"], call.body.get("bot", False)
    return uses.sign_ups.register(call.caller, name, bot, call.body.get("code"))


@blueprint.add("GET /v1/me", Me, player=True, priority="play", cost=5)
def me(call: Call, uses: UseCases) -> dict[str, Any]:
    """Who you are, and your unfinished games.

    `games` are those in which you sit or have a seat reserved; `hosted` those that you created.
    """
    player = call.caller.require_player()
    games = uses.game_queries.unfinished(call.caller)
    return {**player._asdict(), "games": games, "hosted": uses.game_queries.hosted(player)}


@blueprint.add(
    "GET /v1/me/stream",
    streaming.MEDIA_TYPE,
    for_runners=True,
    player=True,
    query=TurnKinds,
    priority="urgent",
    cost=5,
)
def my_stream(call: Call, uses: UseCases) -> Response:
    """Follow all your games.

    Each `data` is a snapshot: of a game that awaits you (also on connecting), or that has ended.
    """

    joins, is_host = (call.query.get(name) == "true" for name in ("joins", "hosted"))
    if is_host:
        call.meter.count_as_reading()

    def chunks() -> Iterator[bytes]:
        hosted: dict[str, int] | None = {} if is_host else None
        with uses.turn_feeds.open(call.caller, None, joins=joins, hosted=hosted) as feed:
            yield b""
            for news in chain([feed.look_at(feed.unfinished_ids())], feed.follow()):
                games = {game.table.id: game for game in (*news.turns, *news.hosted)}
                shown = call.present(list(games.values()))
                yield b"".join(b"data: %b\n\n" % orjson.dumps(it) for it in shown)

    return call.stream(chunks(), rests=is_host)


@blueprint.add("POST /v1/me/token", Credentials, player=True, repeatable=False)
def renew_token(call: Call, uses: UseCases) -> dict[str, Any]:
    """Replace the token that you call with. It works until the new one is first used."""
    player = call.caller.require_player()
    return {**player._asdict(), "token": uses.own_tokens.renew(call.caller)}
