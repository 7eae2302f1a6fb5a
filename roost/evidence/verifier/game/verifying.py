"""The audit of a replay file: its log, its signature, and the receipts that players hold."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, TypedDict

from domain.log.events import Result
from domain.log.schema import validation_error
from domain.text import escape_controls
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.verifier.game.answers import answer_problems
from roost.evidence.verifier.game.document import Replay
from roost.evidence.verifier.game.players_part import PlayersPart, judge_players_part
from roost.evidence.verifier.game.receipts import judge_receipts
from roost.evidence.verifier.game.remarks import Remark
from roost.evidence.verifier.game.saved import Saved
from roost.evidence.verifier.game.seats import SeatVerdict
from roost.evidence.verifier.log import Problem, audit
from roost.evidence.verifier.log.problem import in_order
from roost.evidence.verifier.log.structure import is_digest

SignerStatus = Literal["trusted", "unchecked", "untrusted", "bad_signature", "unsigned"]

_SIGNER_PROBLEMS = {
    "unsigned": "the replay is not signed; the service signs every replay that passes its audit",
    "bad_signature": "the signature does not fit: the file was changed after it was signed",
    "untrusted": "expected a signature by one of the trusted keys, found one by {key}",
}


class Report(TypedDict):
    """An audit's findings, first bad seq first. `valid` means that there are no problems.

    `signer` is `unchecked` when the signature fits `key` but no trusted keys were given.
    `events` counts the log, and `receipts` and `answers` those that fit it. `ignored` says why
    other receipts prove nothing. `replay_valid` judges the file alone, without what a player saved.
    `signed` counts the commands that a seat's own key signed. `cautions` say where a sound game
    rests on the server's word more than its players meant it to. Unless `valid`, `result` is null,
    and `cautions`, `seats` and `remarks` are empty.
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
    replay_valid: bool
    answers: int
    ignored: list[str]
    signed: int
    cautions: list[str]
    seats: list[SeatVerdict]
    remarks: list[Remark]


def verify(
    replay: Mapping[str, Any],
    receipts: Iterable[Any] = (),
    trusted_keys: Collection[str] | None = None,
    *,
    evidence: Mapping[str, Any] | None = None,
    saved: Saved | None = None,
) -> Report:
    """Audit a replay from `read_replay`, with its evidence file and what players saved.

    A receipt from another game counts as a problem.
    """
    events, saved = replay["events"], saved or Saved()
    problems = audit(events)
    answer_findings, players = [], PlayersPart()
    if not problems:
        answer_findings = answer_problems(saved.answers, events)
        players = judge_players_part(replay, evidence, saved, trusted_keys)
    problems += _label_problems(replay)
    signer = _signer(replay, trusted_keys)
    key = replay["key"] if is_digest(replay.get("key")) else None
    if signer in _SIGNER_PROBLEMS:
        problems.append({"seq": None, "detail": _SIGNER_PROBLEMS[signer].format(key=key)})
    replay_valid = not problems
    held = judge_receipts([*receipts, *saved.receipts], replay, trusted_keys)
    problems += players.problems
    # After one contradiction, all that was saved later differs too.
    problems += in_order(held.problems)[:1] + in_order(filter(None, answer_findings))[:1]
    return {
        "valid": not problems,
        "problems": in_order(problems),
        "id": _text(replay.get("id")),
        "game": _text(replay.get("game")),
        "events": len(events),
        "key": key,
        "signer": signer,
        "receipts": len(held.fitting),
        "result": None if problems else _result(events[-1]["data"]),
        "replay_valid": replay_valid,
        "answers": answer_findings.count(None),
        "ignored": [escape_controls(reason) for reason in (*held.ignored, *players.ignored)],
        "signed": players.signed,
        "cautions": [] if problems else list(map(escape_controls, players.cautions)),
        "seats": [] if problems else list(players.seats),
        "remarks": [] if problems else list(players.remarks),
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


def _text(value: Any) -> str | None:
    return None if validation_error(value, str, "") or len(value) > 64 else value


def _result(finished: Result) -> Result:
    return {
        "winners": finished["winners"],
        "ranks": finished["ranks"],
        "reason": finished["reason"],
    }
