"""Evidence beside the replay: a table's commitment, and a finished game's signatures."""

from typing import TypedDict

from roost.evidence.protocol.signatures import Receipt
from roost.evidence.protocol.statements import EvidenceFile
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import RECEIPT_PROOF, compose
from service.games.results import Commitment
from service.presenting.presenter import Signed
from service.use_cases import UseCases

blueprint = ApiBlueprint("Audits", __name__)


class Committed(TypedDict):
    """The events before the start, opened. `receipt` is for `created`. `name` is the caller's."""

    name: str | None
    you: int | None
    entry_key: str | None
    receipt: Receipt


CommitmentAnswer = compose("Commitment", Committed, **RECEIPT_PROOF)


@blueprint.add("GET /v1/games/{id}/commitment", CommitmentAnswer, for_runners=True, priority="play")
def commitment(call: Call, uses: UseCases, id: str) -> Commitment:
    """The server's signed word on a table's seed. Check it before you send entropy."""
    return Commitment(uses.game_queries.open(id, call.caller))


@blueprint.add("GET /v1/games/{id}/evidence", EvidenceFile, errors=("not_finished",), cost=5)
def evidence(call: Call, uses: UseCases, id: str) -> Signed:
    """A finished game's players' signatures and late notes. Save it beside the replay."""
    return Signed(uses.game_evidence.file(uses.game_queries.open(id, call.caller)))
