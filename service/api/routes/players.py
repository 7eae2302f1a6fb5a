"""Players and their tokens."""

from typing import Any, NotRequired, TypedDict

from flask import Response

from domain.log.schema import Name
from domain.table.views import Summary
from service import players
from service.api import streaming
from service.api.routing import Call, Routes
from service.api.shapes import AnySnapshot, compose, list_of
from service.tables import viewing
from service.tables.turn_stream import turn_stream

routes = Routes("Players")


class NewPlayer(TypedDict):
    """A name is printable and not blank. `bot` says that a program plays under it."""

    name: Name
    bot: NotRequired[bool]


class Profile(TypedDict):
    id: str
    name: str
    bot: bool


class Credentials(Profile):
    """A player, with a token that is shown this once."""

    token: str


Me = compose("Me", Profile, doc="The caller.", games=list_of(AnySnapshot), hosted=list[Summary])


@routes.add(
    "POST /v1/players",
    Credentials,
    status=201,
    body=NewPlayer,
    refusals=(409,),
    examples={"person": {"name": "ada"}, "program": {"name": "eggbeater", "bot": True}},
)
def register(call: Call) -> dict[str, Any]:
    """Become a player."""
    name, bot = call.body["name"], call.body.get("bot", False)
    player, token = players.register(call.service, name, bot, call.address)
    return {**player._asdict(), "token": token}


@routes.add("GET /v1/me", Me, player=True, cost=5)
def me(call: Call) -> dict[str, Any]:
    """Who you are, and your unfinished games.

    `games` are those in which you sit or have a seat reserved; `hosted` those that you created.
    """
    player = call.visitor.me
    games = viewing.unfinished_games(call.service, player)
    return {**player._asdict(), "games": games, "hosted": viewing.hosted(call.service, player)}


@routes.add("GET /v1/me/stream", streaming.MEDIA_TYPE, player=True, cost=5)
def my_stream(call: Call) -> Response:
    """Follow all your games.

    Each `data` is a snapshot: of a game that awaits you (also on connecting), or that has ended.
    """
    return streaming.event_stream(call, turn_stream(call.service, call.visitor))


@routes.add("POST /v1/me/token", Credentials, player=True, repeatable=False)
def renew_token(call: Call) -> dict[str, Any]:
    """Get a new token. The old one works until the new one is first used."""
    player = call.visitor.me
    return {**player._asdict(), "token": players.renew_token(call.service, player)}
