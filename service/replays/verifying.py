"""The audit of a replay file: its log, its signature, and the receipts that players hold."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, TypedDict

from domain.audit import Problem, audit
from domain.audit.problem import in_order
from domain.audit.structure import is_digest
from domain.log.events import Result
from domain.log.schema import validation_error
from service.replays.document import Replay
from service.signing import Receipt, is_signed

SignerStatus = Literal["trusted", "unchecked", "untrusted", "bad_signature", "unsigned"]

_SIGNER_PROBLEMS = {
    "unsigned": "the replay is not signed; the service signs every replay that passes its audit",
    "bad_signature": "the signature does not fit: the file was changed after it was signed",
    "untrusted": "expected a signature by one of the trusted keys, found one by {key}",
}


class Report(TypedDict):
    """An audit's findings, first bad seq first. `valid` means that there are no problems.

    `signer` is `unchecked` when the signature fits `key` but no trusted keys were given.
    `events` counts the log, and `receipts` those that fit it. `result` is null unless `valid`.
    """

    valid: bool
    problems: list[Problem]
    id: str | None
    game: str | None
    events: int
    key: str | None
    signer: SignerStatus
    receipts: int
    result: Result | None


def verify(
    replay: Mapping[str, Any],
    receipts: Iterable[Any] = (),
    trusted_keys: Collection[str] | None = None,
) -> Report:
    """Audit a replay from `read_replay`. A receipt from another game counts as a problem."""
    events = replay["events"]
    problems = [*audit(events), *_label_problems(replay)]
    signer = _signer(replay, trusted_keys)
    key = replay["key"] if is_digest(replay.get("key")) else None
    if signer in _SIGNER_PROBLEMS:
        problems.append({"seq": None, "detail": _SIGNER_PROBLEMS[signer].format(key=key)})
    receipt_problems = [_receipt_problem(receipt, replay, trusted_keys) for receipt in receipts]
    problems += filter(None, receipt_problems)
    return {
        "valid": not problems,
        "problems": in_order(problems),
        "id": _text(replay.get("id")),
        "game": _text(replay.get("game")),
        "events": len(events),
        "key": key,
        "signer": signer,
        "receipts": receipt_problems.count(None),
        "result": None if problems else _result(events[-1]["data"]),
    }


def _label_problems(replay: Mapping[str, Any]) -> Iterator[Problem]:
    if reason := validation_error({**replay, "events": []}, Replay, "replay"):
        yield {"seq": None, "detail": f"the file is malformed: {reason}"}
        return
    match replay["events"]:
        case [{"data": {"id": str(game_id), "game": str(game)}}, *_]:
            for name, logged in (("id", game_id), ("game", game)):
                if replay[name] != logged:
                    found = f"{logged!r}, as in its log; found {replay[name]!r}"
                    yield {"seq": None, "detail": f"expected the file's {name} to be {found}"}


def _signer(replay: Mapping[str, Any], trusted_keys: Collection[str] | None) -> SignerStatus:
    if replay.get("signature") is None:
        return "unsigned"
    if not is_signed("replay", replay):
        return "bad_signature"
    if trusted_keys is None:
        return "unchecked"
    return "trusted" if replay["key"] in trusted_keys else "untrusted"


def _receipt_problem(
    receipt: Any, replay: Mapping[str, Any], trusted_keys: Collection[str] | None
) -> Problem | None:
    if reason := validation_error(receipt, Receipt, "receipt"):
        return {"seq": None, "detail": f"a receipt is malformed: {reason}"}
    seq, events = receipt["seq"], replay["events"]
    this = f"the receipt for event {seq}"
    if seq < 1 or not is_signed("receipt", receipt):
        return {"seq": None, "detail": f"{this} proves nothing: its signature does not fit"}
    if trusted_keys is not None and receipt["key"] not in trusted_keys:
        return {"seq": None, "detail": f"{this} proves nothing: {receipt['key']} is not trusted"}
    if receipt["game"] != replay.get("id"):
        return {"seq": None, "detail": f"{this} is from another game, {receipt['game']}"}
    if seq > len(events):
        detail = f"the log was cut short: a receipt is for event {seq}, but it has {len(events)}"
        return {"seq": len(events) + 1, "detail": detail}
    found = _text(events[seq - 1].get("hash")) if isinstance(events[seq - 1], dict) else None
    if found != receipt["hash"]:
        detail = (
            "the log was rewritten at or before this event, after a receipt was given for it: "
            f"expected the hash {receipt['hash']}, found {found or 'none'}"
        )
        return {"seq": seq, "detail": detail}
    return None


def _text(value: Any) -> str | None:
    return None if validation_error(value, str, "") or len(value) > 64 else value


def _result(finished: Result) -> Result:
    return {
        "winners": finished["winners"],
        "ranks": finished["ranks"],
        "reason": finished["reason"],
    }
