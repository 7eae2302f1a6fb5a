"""Looking back: one's own games and disputes, players' profiles, and replays in bulk."""

from typing import Any, Literal, TypedDict

from flask import Response

from service.api.callers import Call
from service.api.routes import filters
from service.api.routes.games import GameFilter, GameList
from service.api.routes.paging import ListPage, list_limit, list_span
from service.api.routing import ApiBlueprint
from service.api.streaming import OpenStreams
from service.disputes.commands import Disputes
from service.disputes.own import OwnDisputes
from service.disputes.report import DisputeSummary
from service.games.history import History, PublicProfile
from service.games.queries import GameQueries
from service.moderation.visibility import Visibility

blueprint = ApiBlueprint("History", __name__)

_JSON_LINES = "application/jsonl"


class OwnDisputeList(TypedDict):
    disputes: list[DisputeSummary]
    next: str | None


class ReplayFilter(filters.Filters, total=False):
    """The filters are those of `GET /v1/games`. To resume, give the last replay's id as `cursor`.

    With `evidence=false`, evidence files are left out.
    """

    evidence: Literal["true", "false"]
    cursor: str


@blueprint.add("GET /v1/me/games", GameList, player=True, query=GameFilter, cost=5)
def my_games(call: Call, queries: GameQueries, disputes: Disputes) -> GameList:
    """The games in which you have a seat, or one reserved, private ones too, newest first."""
    search = filters.search_of(call.query)._replace(own=call.caller.require_player().name)
    games, following = queries.search(search, *list_span(call.query))
    return {"games": disputes.mark_voided(games), "next": following}


@blueprint.add("GET /v1/me/disputes", OwnDisputeList, player=True, query=ListPage, cost=5)
def my_disputes(call: Call, own: OwnDisputes) -> OwnDisputeList:
    """The disputes that you have filed, with their rulings, newest game first."""
    name = call.caller.require_player().name
    disputes, following = own.page(name, list_limit(call.query), call.query.get("cursor"))
    return {"disputes": disputes, "next": following}


@blueprint.add("GET /v1/players/{name}", PublicProfile, cost=20)
def profile(name: str, history: History, visibility: Visibility) -> dict[str, Any]:
    """A player's or a house bot's record in public games, and their newest 100 ladders."""
    return history.profile(name, visibility.restrictions())


@blueprint.add("GET /v1/replays", _JSON_LINES, query=ReplayFilter, cost=5)
def replays(
    call: Call, history: History, open_streams: OpenStreams, visibility: Visibility
) -> Response:
    """The replays of the public, finished games that match, one on each line, newest first.

    `roost verify` reads this. A game that has players' statements or late notes has its evidence
    file on the line before. One that cannot be read gives a line with its `id` and an `error`.
    If the store fails meanwhile, the connection is cut, so the download does not look complete.
    """
    address, (_, cursor) = call.caller.address, list_span(call.query)
    with_evidence = call.query.get("evidence") != "false"
    search = visibility.narrow(filters.search_of(call.query), call.caller)
    lines = history.replay_lines(search, cursor, address, with_evidence)
    headers = {
        "Content-Disposition": 'attachment; filename="roost-replays.jsonl"',
        "Cache-Control": "no-store",
    }
    response = Response(lines, headers=headers, content_type=_JSON_LINES)
    response.call_on_close(open_streams.reserve(address))
    return response
