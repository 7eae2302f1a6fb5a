"""Hosting a ladder: changing its terms, ruling on its disputes, and its entrants' faults."""

from typing import Any, TypedDict

from roost.evidence.standings.detail import LadderDetail
from service.api.calls import Call
from service.api.routes.ladders import LadderList
from service.api.routes.paging import ListPage, list_span
from service.api.routing import ApiBlueprint
from service.api.shapes import Positive, compose
from service.common.proposals import Proposal
from service.disputes.report import Dispute
from service.ladders.queries import FoundLadders
from service.ladders.rulings import NewRuling, Ruling, RulingAt, Rulings
from service.ladders.terms import LadderEdit
from service.storage.ladder_log import LadderLog
from service.use_cases import UseCases

blueprint = ApiBlueprint("Ladders", __name__)

Cursor = compose("Cursor", ListPage, without=["limit"])


class LadderDisputes(TypedDict):
    disputes: list[Dispute]
    next: str | None


class RulingList(TypedDict):
    rulings: list[Ruling]


class Fault(TypedDict):
    """The `step` at which your bot failed to choose a move."""

    step: Positive


@blueprint.add(
    "PATCH /v1/ladders/{id}",
    LadderDetail,
    player=True,
    body=LadderEdit,
    errors=("forbidden", "not_running"),
    cost=5,
    examples={"pause": {"paused": True}, "slow down": {"games_per_hour": 60}},
)
def edit_ladder(call: Call, uses: UseCases, id: str) -> Proposal[LadderLog]:
    """Change the roster or the terms of a ladder that you created, or pause or resume it."""
    return uses.ladder_commands.edit(id, call.caller, call.body, call.meter.bot_budget())


@blueprint.add("GET /v1/me/ladders", LadderList, player=True, query=ListPage, cost=5)
def my_ladders(call: Call, uses: UseCases) -> FoundLadders:
    """The ladders that you created, private ones too, newest first."""
    return uses.ladder_queries.page(*list_span(call.query), call.caller.require_player().name)


@blueprint.add(
    "GET /v1/ladders/{id}/disputes",
    LadderDisputes,
    player=True,
    query=Cursor,
    errors=("forbidden",),
    cost=5,
)
def ladder_disputes(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """The disputes over the games of a ladder that you created, ten games to a page."""
    page, following = uses.ladder_rulings.disputes_page(id, call.caller, list_span(call.query)[1])
    return {"disputes": page, "next": following}


@blueprint.add(
    "POST /v1/ladders/{id}/rulings",
    Ruling,
    player=True,
    body=NewRuling,
    repeatable=False,
    errors=("forbidden",),
    cost=5,
    examples={"reject": {"dispute": "DISPUTE_ID", "status": "rejected", "ruling": "It was late."}},
)
def rule_on_dispute(call: Call, uses: UseCases, id: str) -> RulingAt:
    """Close a dispute on a ladder that you created, unless you played in its game."""
    return uses.ladder_rulings.rule(id, call.caller, call.body)


@blueprint.add("GET /v1/ladders/{id}/rulings", RulingList, cost=5)
def ladder_rulings(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """The rulings on a ladder's disputes, oldest first."""
    return {"rulings": Rulings(uses.ladder_queries.load(id))}


@blueprint.add(
    "POST /v1/games/{id}/faults",
    Fault,
    for_runners=True,
    player=True,
    body=Fault,
    priority="urgent",
    repeatable=False,
    errors=("not_seated", "forbidden", "not_running"),
    examples={"at the first step": {"step": 1}},
)
def report_fault(call: Call, uses: UseCases, id: str) -> Fault:
    """Report that your bot failed, before you send a move in its place. The ladder counts it."""
    uses.fault_reports.report(id, call.caller, call.body["step"])
    return {"step": call.body["step"]}
