"""Replays, their verification, and the keys that sign them."""

from typing import TypedDict

from flask import Response, request

from service.api.callers import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnyEvent, compose, list_of
from service.api.uploads import Uploads
from service.games.queries import GameQueries
from service.players.quotas import Quotas
from service.replays import Replay, Report, as_text
from service.signing.keyring import Keyring
from service.storage.public_keys import PublicKey

blueprint = ApiBlueprint("Audits", __name__)

ReplayFile = compose("ReplayFile", Replay, events=list_of(AnyEvent))


class KeyList(TypedDict):
    keys: list[PublicKey]


@blueprint.add("GET /v1/keys", KeyList)
def keys(keyring: Keyring) -> KeyList:
    """The public keys that sign receipts and replays: those of every node, past ones too."""
    return {"keys": keyring.public_keys()}


@blueprint.add("GET /v1/games/{id}/replay", ReplayFile, errors=(409,), cost=5)
def replay(call: Call, id: str, queries: GameQueries, quotas: Quotas) -> Response:
    """A finished game's whole log, secrets included, signed if it passes its audit."""
    log = queries.open(id, call.caller)
    quotas.spend_on_audit(call.caller.address, log.table.seq if log.table.result else 0)
    document = queries.replay(log)
    headers = {
        "Content-Disposition": f'attachment; filename="roost-{id}.json"',
        "Cache-Control": "no-store",
    }
    return Response(as_text(document), headers=headers, content_type="application/json")


@blueprint.add("POST /v1/replays/verify", Report, body=ReplayFile, reads_body=True, cost=5)
def verify_replay(call: Call, keyring: Keyring, uploads: Uploads) -> Report:
    """Audit a replay, as `roost verify` does. Only this service's own keys are trusted."""
    trusted = {entry["key"] for entry in keyring.public_keys()}
    return uploads.audit(call.caller.address, request, trusted)
