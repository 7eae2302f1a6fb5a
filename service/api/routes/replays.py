"""Replays, their verification, and the keys that sign them."""

from typing import TypedDict

from flask import Response, request

from roost.evidence.verifier.game import Replay, Report
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnyEvent, compose, list_of
from service.storage.public_keys import PublicKey
from service.use_cases import UseCases

blueprint = ApiBlueprint("Audits", __name__)

ReplayFile = compose("ReplayFile", Replay, events=list_of(AnyEvent))


class KeyList(TypedDict):
    keys: list[PublicKey]


@blueprint.add("GET /v1/keys", KeyList, for_runners=True, priority="play")
def keys(call: Call, uses: UseCases) -> KeyList:
    """The public keys that sign receipts and replays: those of every node, past ones too."""
    return {"keys": uses.keyring.public_keys()}


@blueprint.add("GET /v1/games/{id}/replay", ReplayFile, errors=("not_finished",), cost=5)
def replay(call: Call, uses: UseCases, id: str) -> Response:
    """A finished game's whole log, secrets included, signed if it passes its audit."""
    content = uses.game_evidence.replay_text(uses.game_queries.open(id, call.caller))
    headers = {
        "Content-Disposition": f'attachment; filename="roost-{id}.json"',
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, content_type="application/json")


@blueprint.add(
    "POST /v1/replays/verify", Report, body=ReplayFile, reads_body=True, scope="read", cost=5
)
def verify_replay(call: Call, uses: UseCases) -> Report:
    """Audit a replay, as `roost verify` does. Only this service's own keys are trusted."""
    trusted = {entry["key"] for entry in uses.keyring.public_keys()}
    return call.uploads.audit(call.address, call.meter, request, trusted)
