"""Replays, their verification, and disputes."""

from typing import Annotated, NotRequired, TypedDict

from flask import Response, current_app, request

from domain.errors import invalid
from domain.log.schema import Between
from service.api.routing import Call, Routes
from service.api.shapes import AnyEvent, Positive, compose, list_of
from service.api.uploads import Uploads
from service.disputes import filing
from service.disputes.report import Dispute
from service.replays import Replay, Report, as_text
from service.store import public_keys
from service.store.game_log import GameLog
from service.store.public_keys import PublicKey
from service.tables import viewing
from service.tables.access import open_game

routes = Routes("Audits")

ReplayFile = compose("ReplayFile", Replay, events=list_of(AnyEvent))


class KeyList(TypedDict):
    keys: list[PublicKey]


class NewDispute(TypedDict):
    """`seq` is the disputed event: the newest, unless given."""

    reason: Annotated[str, Between(1, 2000)]
    seq: NotRequired[Positive]


class DisputeList(TypedDict):
    disputes: list[Dispute]


@routes.add("GET /v1/keys", KeyList)
def keys(call: Call) -> KeyList:
    """The public keys that sign receipts and replays: those of every node, past ones too."""
    service = call.service
    public_keys.publish(service.db, service.signer.key, service.clock.now())
    return {"keys": public_keys.published(service.db)}


@routes.add("GET /v1/games/{id}/replay", ReplayFile, refusals=(409,), cost=5)
def replay(call: Call) -> Response:
    """A finished game's whole log, secrets included, signed if it passes its audit."""
    log = open_game(call.service, call.id, call.visitor)
    call.charge_for_audit(log.table.seq if log.table.result else 0)
    document = viewing.replay(call.service, log)
    headers = {
        "Content-Disposition": f'attachment; filename="roost-{call.id}.json"',
        "Cache-Control": "no-store",
    }
    return Response(as_text(document), headers=headers, content_type="application/json")


@routes.add("POST /v1/replays/verify", Report, body=ReplayFile, raw=True, cost=5)
def verify_replay(call: Call) -> Report:
    """Audit a replay, as `roost verify` does. Only this service's own keys are trusted."""
    trusted = {entry["key"] for entry in keys(call)["keys"]}
    uploads: Uploads = current_app.extensions.setdefault("roost.uploads", Uploads())
    return uploads.audit(call, request, trusted)


@routes.add(
    "POST /v1/games/{id}/disputes",
    Dispute,
    status=201,
    player=True,
    body=NewDispute,
    refusals=(403,),
    cost=5,
    examples={"a timeout": {"seq": 2, "reason": "I moved in time."}},
)
def file_dispute(call: Call) -> Dispute:
    """Dispute a game in which you have a seat, during it or after. Its log is not touched."""
    if not call.body["reason"].strip():
        raise invalid("reason", "say what you dispute")
    _open_as_player(call)
    seq, reason = call.body.get("seq"), call.body["reason"]
    return filing.file(call.service, call.id, call.visitor, seq, reason)


@routes.add("GET /v1/games/{id}/disputes", DisputeList, player=True, refusals=(403,), cost=5)
def list_disputes(call: Call) -> DisputeList:
    """The disputes of a game in which you have a seat, with reports on its log as it is now."""
    return {"disputes": filing.of_game(call.service, _open_as_player(call))}


def _open_as_player(call: Call) -> GameLog:
    log = open_game(call.service, call.id, call.visitor)
    call.visitor.seat(log.table)
    call.charge_for_audit(log.table.seq)
    return log
