"""Replays, their verification, and disputes."""

from typing import Annotated, NotRequired, TypedDict

from flask import Response, current_app, request

from domain.refusal import Refusal, invalid
from domain.shapes import Between
from service import viewing
from service.access import open_game
from service.api import bodies
from service.api.routing import Call, Routes
from service.api.shapes import AnyEvent, Positive, compose, list_of
from service.disputes import filing
from service.disputes.report import Dispute
from service.offload import in_background
from service.replays import NotAReplay, Replay, Report, as_text, read_replay, verify
from service.store import public_keys
from service.store.public_keys import PublicKey

routes = Routes("Audits")

_UPLOADS_AT_ONCE = 4
_LARGE_UPLOAD = 256 * 1024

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


@routes.add("GET /v1/games/{id}/replay", ReplayFile, refusals=(409,), cost=20)
def replay(call: Call) -> Response:
    """A finished game's whole log, secrets included, signed if it passes its audit."""
    document = viewing.replay(call.service, open_game(call.service, call.id, call.visitor))
    headers = {
        "Content-Disposition": f'attachment; filename="roost-{call.id}.json"',
        "Cache-Control": "no-store",
    }
    return Response(as_text(document), headers=headers, content_type="application/json")


@routes.add("POST /v1/replays/verify", Report, body=ReplayFile, raw=True, cost=20)
def verify_replay(call: Call) -> Report:
    """Audit a replay, as `roost verify` does. Only this service's own keys are trusted."""
    trusted = {entry["key"] for entry in keys(call)["keys"]}
    uploads: list[None] = current_app.extensions.setdefault("roost.uploads", [])
    is_large = (request.content_length or bodies.REPLAY_LIMIT) > _LARGE_UPLOAD
    if is_large:
        # Each can take 16 MiB to hold, and many times that to parse.
        if len(uploads) >= _UPLOADS_AT_ONCE:
            detail = "too many large replays are being audited; try again, or use `roost verify`"
            raise Refusal("unavailable", detail, retry_after=5)
        uploads.append(None)
    try:
        raw = bodies.read_bytes(request, bodies.REPLAY_LIMIT)
        # A gzipped body may be large however small it looks.
        size = bodies.REPLAY_LIMIT if raw.startswith(b"\x1f\x8b") else len(raw)
        call.service.quotas.spend("address_requests", call.address, 1 + size // 4096)
        return in_background(
            size // 200, lambda: verify(read_replay(raw, bodies.REPLAY_LIMIT), (), trusted)
        )
    except NotAReplay as error:
        raise Refusal(error.kind, str(error)) from None
    finally:
        if is_large:
            uploads.pop()


@routes.add(
    "POST /v1/games/{id}/disputes",
    Dispute,
    status=201,
    player=True,
    body=NewDispute,
    refusals=(403,),
    cost=20,
    examples={"a timeout": {"seq": 2, "reason": "I moved in time."}},
)
def file_dispute(call: Call) -> Dispute:
    """Dispute a game in which you have a seat, during it or after. Its log is not touched."""
    if not call.body["reason"].strip():
        raise invalid("reason", "say what you dispute")
    seq, reason = call.body.get("seq"), call.body["reason"]
    return filing.file(call.service, call.id, call.visitor, seq, reason)


@routes.add("GET /v1/games/{id}/disputes", DisputeList, player=True, refusals=(403,), cost=20)
def list_disputes(call: Call) -> DisputeList:
    """The disputes of a game in which you have a seat, with reports on its log as it is now."""
    log = open_game(call.service, call.id, call.visitor)
    call.visitor.seat(log.table)
    return {"disputes": filing.of_game(call.service, log)}
