"""Disputes."""

from typing import Annotated, Any, NotRequired, TypedDict

from domain.log.schema import Between
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import Positive
from service.common.proposals import Proposal
from service.disputes.report import Dispute, NewlyFiled
from service.errors import invalid
from service.use_cases import UseCases

blueprint = ApiBlueprint("Audits", __name__)


class NewDispute(TypedDict):
    """`seq` is the disputed event: the newest, unless given."""

    reason: Annotated[str, Between(1, 2000)]
    seq: NotRequired[Positive]


class DisputeList(TypedDict):
    disputes: list[Dispute]


@blueprint.add(
    "POST /v1/games/{id}/disputes",
    Dispute,
    status=201,
    player=True,
    body=NewDispute,
    errors=("not_seated",),
    cost=5,
    examples={"a timeout": {"seq": 2, "reason": "I moved in time."}},
)
def file_dispute(call: Call, uses: UseCases, id: str) -> Proposal[NewlyFiled]:
    """Dispute a game in which you have a seat, during it or after. Its log is not touched."""
    if not call.body["reason"].strip():
        raise invalid("reason", "say what you dispute")
    return uses.disputes.file(id, call.caller, call.body.get("seq"), call.body["reason"])


@blueprint.add(
    "GET /v1/games/{id}/disputes", DisputeList, player=True, errors=("not_seated",), cost=5
)
def list_disputes(call: Call, uses: UseCases, id: str) -> dict[str, Any]:
    """The disputes of a game in which you have a seat, with reports on its log as it is now."""
    log = uses.game_queries.open(id, call.caller)
    call.caller.require_seat(log.table)
    return {"disputes": uses.disputes.of_games([log])}
