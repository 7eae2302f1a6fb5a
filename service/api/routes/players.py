"""Players and their tokens."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from flask import Response

from domain.log.schema import Between, Name
from domain.table.views import Summary
from service.api import streaming
from service.api.callers import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnySnapshot, compose, list_of
from service.api.streaming import OpenStreams
from service.games.queries import GameQueries
from service.games.turn_stream import TurnStreams
from service.players.accounts import Accounts
from service.players.sign_up import SignUps

blueprint = ApiBlueprint("Players", __name__)


class TurnKinds(TypedDict, total=False):
    """With `joins`, you also get each ladder game that you must join. It has `join_by`."""

    joins: Literal["true", "false"]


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
    errors=(403, 409),
    examples={"person": {"name": "ada"}, "program": {"name": "eggbeater", "bot": True}},
)
def register(call: Call, sign_ups: SignUps) -> dict[str, Any]:
    """Become a player.

    Send a random Idempotency-Key: a repeat then gets the same token, until that is first used.
    """
    name, bot = call.body["name"], call.body.get("bot", False)
    player, token = sign_ups.register(call.caller, name, bot, call.body.get("code"))
    return {**player._asdict(), "token": token}


@blueprint.add("GET /v1/me", Me, player=True, cost=5)
def me(call: Call, queries: GameQueries) -> dict[str, Any]:
    """Who you are, and your unfinished games.

    `games` are those in which you sit or have a seat reserved; `hosted` those that you created.
    """
    player = call.caller.require_player()
    games = queries.unfinished(player)
    return {**player._asdict(), "games": games, "hosted": queries.hosted(player)}


@blueprint.add("GET /v1/me/stream", streaming.MEDIA_TYPE, player=True, query=TurnKinds, cost=5)
def my_stream(call: Call, turns: TurnStreams, open_streams: OpenStreams) -> Response:
    """Follow all your games.

    Each `data` is a snapshot: of a game that awaits you (also on connecting), or that has ended.
    """
    stream = turns.stream(call.caller, call.query.get("joins") == "true")
    return open_streams.respond(call.caller.address, stream)


@blueprint.add("POST /v1/me/token", Credentials, player=True, repeatable=False)
def renew_token(call: Call, accounts: Accounts) -> dict[str, Any]:
    """Get a new token. The old one works until the new one is first used."""
    player = call.caller.require_player()
    return {**player._asdict(), "token": accounts.renew_token(player)}
