"""Ladders."""

from typing import Any, TypedDict

from flask import Response

from domain.log.schema import Name, alternatives
from service.api.routes.paging import ListPage, LogPage, list_limit, log_span
from service.api.routing import Call, Routes
from service.api.shapes import any_of, compose, list_of
from service.ladders import hosting, log, standings
from service.ladders.hosting import Entry, NewLadder
from service.ladders.records import Record
from service.ladders.standings import LadderDetail, LadderSummary
from service.store import listings
from service.tables import viewing

routes = Routes("Ladders")


class LadderList(TypedDict):
    ladders: list[LadderSummary]
    next: str | None


class WhoLeaves(TypedDict, total=False):
    name: Name


_RECORDS = [compose(f"Ladder{r.__name__}", r, seq=int, at=str) for r in alternatives(Record)]
LadderEventPage = compose("LadderEventPage", events=list_of(any_of(_RECORDS)), next=int | None)


@routes.add(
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
def create_ladder(call: Call) -> LadderDetail:
    """Create a ladder. It picks opponents, seats and deals."""
    return hosting.create(call.service, call.visitor, call.body)


@routes.add("GET /v1/ladders", LadderList, query=ListPage, cost=5)
def list_ladders(call: Call) -> LadderList:
    """Ladders, newest first."""
    cursor, limit = call.query.get("cursor"), list_limit(call.query)
    viewing.check_cursor(cursor)
    page, following = listings.page(call.service.db, [listings.LADDERS], limit, cursor)
    return {"ladders": page, "next": following}


@routes.add("GET /v1/ladders/{id}", LadderDetail, cost=5)
def ladder(call: Call) -> LadderDetail:
    """A ladder with its standings."""
    return standings.detail(log.load(call.service, call.id))


@routes.add("GET /v1/ladders/{id}/standings.csv", "text/csv", cost=5)
def standings_csv(call: Call) -> Response:
    """The standings, for a spreadsheet. A name that could pass for a formula gets a leading '."""
    content = standings.as_csv(ladder(call)["standings"])
    headers = {"Content-Disposition": f'attachment; filename="ladder-{call.id}.csv"'}
    return Response(content, headers=headers, mimetype="text/csv")


@routes.add("GET /v1/ladders/{id}/events", LadderEventPage, query=LogPage, cost=5)
def ladder_events(call: Call) -> dict[str, Any]:
    """The ladder's log, of which its standings are the fold."""
    records, following = log.records_page(call.service, call.id, *log_span(call.query))
    return {"events": records, "next": following}


@routes.add("DELETE /v1/ladders/{id}", LadderDetail, player=True, refusals=(403,))
def stop_ladder(call: Call) -> LadderDetail:
    """Stop a ladder that you created. Games under way are played out and counted."""
    return hosting.stop(call.service, call.id, call.visitor)


@routes.add("POST /v1/ladders/{id}/entries", Entry, player=True, refusals=(403, 409))
def enter(call: Call) -> Entry:
    """Enter a ladder, or enter again after leaving or being benched. It seats you itself."""
    return hosting.enter(call.service, call.id, call.visitor)


@routes.add("DELETE /v1/ladders/{id}/entries", Entry, player=True, query=WhoLeaves, refusals=(403,))
def withdraw(call: Call) -> Entry:
    """Leave a ladder; your rating stays. With `name`, its creator removes that entrant for good."""
    return hosting.withdraw(call.service, call.id, call.visitor, call.query.get("name"))
