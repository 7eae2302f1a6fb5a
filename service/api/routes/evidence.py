"""Evidence beside the replay: a table's commitment, and a finished game's signatures."""

from typing import Any, TypedDict

from service.api.callers import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import OPENING, compose
from service.games.evidence import GameEvidence
from service.games.queries import GameQueries
from service.players.quotas import Quotas
from service.signing import Receipt
from service.signing.statements import EvidenceFile

blueprint = ApiBlueprint("Audits", __name__)


class Committed(TypedDict):
    """The events before the start, opened. `receipt` is for `created`. `name` is the caller's."""

    name: str | None
    you: int | None
    receipt: Receipt


Commitment = compose("Commitment", Committed, **OPENING)


@blueprint.add("GET /v1/games/{id}/commitment", Commitment)
def commitment(call: Call, id: str, queries: GameQueries) -> dict[str, Any]:
    """The server's signed word on a table's seed. Check it before you send entropy."""
    return queries.commitment(id, call.caller)


@blueprint.add("GET /v1/games/{id}/evidence", EvidenceFile, masked=False, errors=(409,), cost=5)
def evidence(
    call: Call, id: str, queries: GameQueries, evidence: GameEvidence, quotas: Quotas
) -> EvidenceFile:
    """A finished game's players' signatures and late notes. Save it beside the replay."""
    log = queries.open(id, call.caller)
    quotas.spend_on_fold(call.caller.address, log.table.seq if log.table.result else 0)
    return evidence.file(log)
