"""Looking back: one's own games and disputes, players' profiles, and replays in bulk."""

from collections.abc import Generator
from itertools import chain, islice
from typing import Any, Literal, TypedDict

from flask import Response

from service.api.calls import Call
from service.api.routes import filters
from service.api.routes.games import GameFilter, GameList
from service.api.routes.paging import ListPage, list_limit, list_span
from service.api.routing import ApiBlueprint
from service.disputes.report import DisputeSummary
from service.games.history import Career
from service.games.results import Found
from service.presenting.profiles import PublicProfile
from service.use_cases import UseCases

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
def my_games(call: Call, uses: UseCases) -> Found:
    """The games in which you have a seat, or one reserved, private ones too, newest first."""
    player = call.caller.require_player()
    search = filters.search_of(call.query, uses.accounts)._replace(own=player.name)
    found = uses.game_queries.search(search, *list_span(call.query))
    return found._replace(games=(it for it in found.games if uses.runners.is_own(player, it)))


@blueprint.add("GET /v1/me/disputes", OwnDisputeList, player=True, query=ListPage, cost=5)
def my_disputes(call: Call, uses: UseCases) -> dict[str, Any]:
    """The disputes that you have filed, with their rulings, newest game first."""
    name = call.caller.require_player().name
    disputes, following = uses.own_disputes.page(
        name, list_limit(call.query), call.query.get("cursor")
    )
    return {"disputes": disputes, "next": following}


@blueprint.add("GET /v1/players/{name}", PublicProfile, cost=20)
def profile(call: Call, uses: UseCases, name: str) -> Career:
    """A player's or a house bot's record in public games, and their newest 100 ladders."""
    return uses.history.career(name)


@blueprint.add("GET /v1/replays", _JSON_LINES, query=ReplayFilter, cost=5)
def replays(call: Call, uses: UseCases) -> Response:
    """The replays of the public, finished games that match, one on each line, newest first.

    `roost verify` reads this. A game that has players' statements or late notes has its evidence
    file on the line before. One that cannot be read gives a line with its `id` and an `error`.
    If the store fails meanwhile, the connection is cut, so the download does not look complete.
    """
    search, (_, cursor) = filters.search_of(call.query, uses.accounts), list_span(call.query)
    lines = call.present(
        uses.history.replays(search, cursor, call.query.get("evidence") != "false")
    )
    first = list(islice(lines, 1))  # made at once, so that a store that is down gives an error

    def at_the_rate_limit() -> Generator[bytes, None, None]:
        for line in chain(first, lines):
            yield line
            call.meter.wait_for_request()

    headers = {
        "Content-Disposition": 'attachment; filename="roost-replays.jsonl"',
        "Cache-Control": "no-store",
    }
    chunks = call.meter.paced(at_the_rate_limit())
    response = Response(chunks, headers=headers, content_type=_JSON_LINES)
    response.call_on_close(call.open_streams.reserve(call.address))
    return response
