"""Disputes."""

from typing import Annotated, NotRequired, TypedDict

from domain.log.schema import Between
from service.api.callers import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import Positive
from service.disputes.commands import Disputes
from service.disputes.report import Dispute
from service.errors import invalid
from service.games.queries import GameQueries
from service.players.quotas import Quotas
from service.storage.game_log import GameLog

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
    errors=(403,),
    cost=5,
    examples={"a timeout": {"seq": 2, "reason": "I moved in time."}},
)
def file_dispute(
    call: Call, id: str, disputes: Disputes, queries: GameQueries, quotas: Quotas
) -> Dispute:
    """Dispute a game in which you have a seat, during it or after. Its log is not touched."""
    if not call.body["reason"].strip():
        raise invalid("reason", "say what you dispute")
    _open_as_player(call, id, queries, quotas)
    seq, reason = call.body.get("seq"), call.body["reason"]
    return disputes.file(id, call.caller, seq, reason)


@blueprint.add("GET /v1/games/{id}/disputes", DisputeList, player=True, errors=(403,), cost=5)
def list_disputes(
    call: Call, id: str, disputes: Disputes, queries: GameQueries, quotas: Quotas
) -> DisputeList:
    """The disputes of a game in which you have a seat, with reports on its log as it is now."""
    return {"disputes": disputes.of_game(_open_as_player(call, id, queries, quotas))}


def _open_as_player(call: Call, id: str, queries: GameQueries, quotas: Quotas) -> GameLog:
    log = queries.open(id, call.caller)
    call.caller.require_seat(log.table)
    quotas.spend_on_audit(call.caller.address, log.table.seq)
    return log
