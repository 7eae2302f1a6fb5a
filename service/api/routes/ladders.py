"""Ladders."""

from typing import Any, Literal, TypedDict

from flask import Response

from domain.ladders import spreadsheets
from domain.ladders.records import BESIDE_THE_LOG, Record, RecordEvidence
from domain.ladders.views import LadderSummary
from domain.log.schema import Name, alternatives
from roost.evidence.standings.detail import LadderDetail
from service.api.calls import Call
from service.api.routes.downloads import download
from service.api.routes.paging import ListPage, LogPage, list_span, log_span
from service.api.routing import ApiBlueprint
from service.api.shapes import any_of, compose, list_of
from service.common.proposals import Proposal
from service.ladders.commands import Entry, EntryIn
from service.ladders.entries import NewEntry, Withdrawal
from service.ladders.queries import FoundLadders
from service.ladders.terms import NewLadder, Time
from service.presenting.presenter import Signed
from service.storage.ladder_log import LadderLog
from service.use_cases import UseCases

blueprint = ApiBlueprint("Ladders", __name__)


class LadderList(TypedDict):
    ladders: list[LadderSummary]
    next: str | None


class AsOf(TypedDict, total=False):
    as_of: Time


class LadderView(AsOf, total=False):
    brief: Literal["true", "false"]


class WhoLeaves(TypedDict, total=False):
    name: Name


class LadderEvidencePage(TypedDict):
    """The evidence beside a page of a ladder's log. It may be empty before the last page."""

    evidence: list[RecordEvidence]
    next: int | None


_RECORDS = [
    compose(f"Ladder{record.__name__}", record, without=BESIDE_THE_LOG, seq=int, at=str)
    for record in alternatives(Record)
]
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
def create_ladder(call: Call, uses: UseCases) -> Proposal[LadderLog]:
    """Create a ladder. It picks opponents, seats and deals."""
    return uses.ladder_commands.create(call.caller, call.body, call.meter.bot_budget())


@blueprint.add("GET /v1/ladders", LadderList, query=ListPage, cost=5)
def list_ladders(call: Call, uses: UseCases) -> FoundLadders:
    """The public ladders, newest first."""
    return uses.ladder_queries.page(*list_span(call.query))


@blueprint.add("GET /v1/ladders/{id}", LadderDetail, for_runners=True, query=LadderView, cost=5)
def ladder(call: Call, uses: UseCases, id: str) -> LadderLog | dict[str, Any]:
    """A ladder with its standings."""
    log = uses.ladder_queries.log(id, call.query.get("as_of"))
    if call.query.get("brief") == "true":
        return {**call.present(log), "head_to_head": [], "history": []}
    return log


@blueprint.add("GET /v1/ladders/{id}/standings.csv", "text/csv", query=AsOf, cost=5)
def standings_csv(call: Call, uses: UseCases, id: str) -> Response:
    """The standings, for a spreadsheet. A name that could pass for a formula gets a leading '.

    The ladder's creator also gets each `student_id`.
    """
    log = uses.ladder_queries.log(id, call.query.get("as_of"))
    rows, more = call.present(log)["standings"], []
    if ids := uses.rosters.student_ids(log.ladder, call.caller):
        rows, more = [{**it, "student_id": ids.get(it["player"])} for it in rows], ["student_id"]
    return download(f"ladder-{id}.csv", spreadsheets.standings_csv(rows, ladder=True, more=more))


@blueprint.add("GET /v1/ladders/{id}/games.csv", "text/csv", query=AsOf, cost=20)
def games_csv(call: Call, uses: UseCases, id: str) -> Response:
    """A row for each seat of each game that has ended, with the reason if it was not counted."""
    content = call.present(uses.ladder_queries.ended_games(id, call.query.get("as_of")))
    return download(f"ladder-{id}-games.csv", content)


@blueprint.add(
    "GET /v1/ladders/{id}/events", LadderEventPage, for_runners=True, query=LogPage, cost=5
)
def ladder_events(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """The ladder's log, of which its standings are the fold."""
    records, following = uses.ladder_queries.records_page(id, *log_span(call.query))
    return {"events": Signed(records), "next": following}


@blueprint.add("GET /v1/ladders/{id}/evidence", LadderEvidencePage, query=LogPage, cost=5)
def ladder_evidence(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """Entrants' signatures and the proofs of their entropy, for the same page of the log."""
    evidence, following = uses.ladder_queries.evidence_page(id, *log_span(call.query))
    return {"evidence": Signed(evidence), "next": following}


@blueprint.add("DELETE /v1/ladders/{id}", LadderDetail, player=True, errors=("forbidden",))
def stop_ladder(call: Call, uses: UseCases, id: str) -> LadderLog:
    """Stop a ladder that you created. Games under way are played out and counted."""
    return uses.ladder_commands.stop(id, call.caller.require_player().name)


@blueprint.add(
    "POST /v1/ladders/{id}/entries",
    Entry,
    for_runners=True,
    player=True,
    body=NewEntry,
    errors=("forbidden", "not_running", "seat_taken", "stale"),
    examples={"a second version": {"version": "v2"}},
)
def enter(call: Call, uses: UseCases, id: str) -> Proposal[EntryIn]:
    """Enter a ladder, or enter again after leaving or being benched."""
    return uses.ladder_commands.enter(id, call.caller, call.body)


@blueprint.add(
    "DELETE /v1/ladders/{id}/entries", Entry, player=True, query=WhoLeaves, errors=("forbidden",)
)
def withdraw(call: Call, uses: UseCases, id: str) -> EntryIn:
    """Leave a ladder; your rating stays. With `name`, its creator removes that entrant for good."""
    return uses.ladder_commands.withdraw(id, call.caller, call.query.get("name"))


@blueprint.add(
    "POST /v1/ladders/{id}/withdrawals",
    Entry,
    for_runners=True,
    player=True,
    body=Withdrawal,
    repeatable=False,
    errors=("forbidden", "stale"),
    examples={"after an unsigned entry": {}},
)
def withdraw_with_signature(call: Call, uses: UseCases, id: str) -> EntryIn:
    """Leave a ladder, with your signature if you signed your entry. A repeat changes nothing."""
    return uses.ladder_commands.withdraw(id, call.caller, None, call.body.get("signed"))
