"""Finding something to play or to watch: open tables, quick match and open hands."""

from typing import Any, NotRequired, TypedDict

from domain.games.registry import GAMES, VERSIONS
from domain.table.views import Summary
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnySnapshot, Positive, any_of, compose, list_of
from service.common.choices import BotName, GameName
from service.common.proposals import Proposal
from service.games.open_hands import open_hands
from service.games.quick_match import Match
from service.use_cases import UseCases

blueprint = ApiBlueprint("Lobby", __name__)


class OpenTableList(TypedDict):
    games: list[Summary]


class MatchedGame(TypedDict):
    game: GameName


class MatchWanted(MatchedGame):
    """With `house`, you play that house bot if no player is waiting."""

    house: NotRequired[BotName]


class HandsMoment(TypedDict, total=False):
    at: Positive


MatchAnswer = compose(
    "Match",
    doc="`table` is null while you wait. `house_offered` says that you have waited for 15 seconds.",
    table=AnySnapshot | None,
    house_offered=bool,
)
OpenHands = compose(
    "OpenHands",
    doc="`views` has each seat's own view just after the event `seq`. It is empty before the deal.",
    seq=int,
    views=list_of(any_of(game.shapes.view for game in VERSIONS.values())),
)


@blueprint.add("GET /v1/open-tables", OpenTableList, cost=5)
def list_open_tables(call: Call, uses: UseCases) -> dict[str, Any]:
    """The newest 50 public tables with an open seat, and with people in the last 5 minutes."""
    return {"games": uses.open_tables.offered()}


@blueprint.add(
    "POST /v1/quick-match",
    MatchAnswer,
    player=True,
    body=MatchWanted,
    examples={"wait for a player": {"game": "piou-piou"}},
)
def quick_match(call: Call, uses: UseCases) -> Proposal[Match]:
    """Ask for a table for two. Ask again every second or two until its game has started.

    You get the same table until it ends. Your seat is reserved: call `join`. If your partner has
    not joined after 20 seconds, the table is cancelled and you wait for another. You two are not
    paired again for 5 minutes.
    """
    return uses.quick_match.ask(call.caller, GAMES[call.body["game"]], call.body.get("house"))


@blueprint.add("DELETE /v1/quick-match", MatchAnswer, player=True, query=MatchedGame)
def cancel_quick_match(call: Call, uses: UseCases) -> Match:
    """Stop waiting, and cancel your table. If its game has started, you get that table instead."""
    return uses.quick_match.withdraw(call.caller.require_player().name, GAMES[call.query["game"]])


@blueprint.add("GET /v1/games/{id}/hands", OpenHands, query=HandsMoment, errors=("forbidden",))
def hands(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """Every seat's cards, in a finished game or at a table of house bots alone."""
    return open_hands(uses.game_queries.moment(id, call.caller, call.query.get("at")))
