"""Ladders."""

from typing import Any, TypedDict

from flask import Response

from domain.ladders import spreadsheets
from domain.ladders.records import Record
from domain.ladders.views import LadderSummary
from domain.log.schema import Name, alternatives
from service.api.callers import Call
from service.api.routes.paging import ListPage, LogPage, list_span, log_span
from service.api.routing import ApiBlueprint
from service.api.shapes import any_of, compose, list_of
from service.ladders.commands import Entry, LadderCommands
from service.ladders.entries import NewEntry
from service.ladders.queries import LadderQueries
from service.ladders.standings import LadderDetail, detail
from service.ladders.terms import NewLadder
from service.moderation.visibility import Visibility

blueprint = ApiBlueprint("Ladders", __name__)


class LadderList(TypedDict):
    ladders: list[LadderSummary]
    next: str | None


class WhoLeaves(TypedDict, total=False):
    name: Name


_RECORDS = [compose(f"Ladder{r.__name__}", r, seq=int, at=str) for r in alternatives(Record)]
LadderEventPage = compose("LadderEventPage", events=list_of(any_of(_RECORDS)), next=int | None)


@blueprint.add(
    "POST /v1/ladders",
    LadderDetail,
    status=201,
    player=True,
    body=NewLadder,
    examples={
        "against the house": {
            "name": "Henhouse",
            "game": "piou-piou",
            "players": 2,
            "bots": ["random", "heuristic"],
            "games": 200,
            "wait_for_player": True,
        }
    },
)
def create_ladder(call: Call, commands: LadderCommands) -> LadderDetail:
    """Create a ladder. It picks opponents, seats and deals."""
    return detail(commands.create(call.caller, call.body))


@blueprint.add("GET /v1/ladders", LadderList, query=ListPage, cost=5)
def list_ladders(call: Call, visibility: Visibility) -> LadderList:
    """The public ladders, newest first."""
    page, following = visibility.public_ladders(*list_span(call.query))
    return {"ladders": page, "next": following}


@blueprint.add("GET /v1/ladders/{id}", LadderDetail, cost=5)
def ladder(id: str, queries: LadderQueries) -> LadderDetail:
    """A ladder with its standings."""
    return queries.detail(queries.load(id))


@blueprint.add("GET /v1/ladders/{id}/standings.csv", "text/csv", cost=5)
def standings_csv(id: str, queries: LadderQueries, visibility: Visibility) -> Response:
    """The standings, for a spreadsheet. A name that could pass for a formula gets a leading '."""
    rows = visibility.mask().apply(ladder(id, queries))["standings"]
    return _download(f"ladder-{id}.csv", spreadsheets.standings_csv(rows, ladder=True))


@blueprint.add("GET /v1/ladders/{id}/games.csv", "text/csv", cost=20)
def games_csv(id: str, queries: LadderQueries, visibility: Visibility) -> Response:
    """A row for each seat of each game that has ended, with the reason if it was not counted."""
    content = queries.games_csv(queries.load(id), visibility.mask())
    return _download(f"ladder-{id}-games.csv", content)


def _download(filename: str, content: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return Response(content, headers=headers, mimetype="text/csv")


@blueprint.add("GET /v1/ladders/{id}/events", LadderEventPage, query=LogPage, cost=5)
def ladder_events(call: Call, id: str, queries: LadderQueries) -> dict[str, Any]:
    """The ladder's log, of which its standings are the fold."""
    records, following = queries.records_page(id, *log_span(call.query))
    return {"events": records, "next": following}


@blueprint.add("DELETE /v1/ladders/{id}", LadderDetail, player=True, errors=(403,))
def stop_ladder(
    call: Call, id: str, commands: LadderCommands, queries: LadderQueries
) -> LadderDetail:
    """Stop a ladder that you created. Games under way are played out and counted."""
    return queries.detail(commands.stop(id, call.caller))


@blueprint.add(
    "POST /v1/ladders/{id}/entries",
    Entry,
    player=True,
    body=NewEntry,
    errors=(403, 409),
    examples={"a second version": {"version": "v2"}},
)
def enter(call: Call, id: str, commands: LadderCommands) -> Entry:
    """Enter a ladder, or enter again after leaving or being benched."""
    return commands.enter(id, call.caller, call.body)


@blueprint.add(
    "DELETE /v1/ladders/{id}/entries", Entry, player=True, query=WhoLeaves, errors=(403,)
)
def withdraw(call: Call, id: str, commands: LadderCommands) -> Entry:
    """Leave a ladder; your rating stays. With `name`, its creator removes that entrant for good."""
    return commands.withdraw(id, call.caller, call.query.get("name"))
