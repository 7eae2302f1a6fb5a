"""Audits one replay for `roost verify`, and prepares what is printed about it."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from domain.errors import TooNew
from roost.evidence.verifier.files import report_text
from roost.evidence.verifier.files.pairing import Pair
from roost.evidence.verifier.files.sources import MAX_BYTES, Source, display_name
from roost.evidence.verifier.game import NotAReplay, Saved, read_evidence, read_replay, verify

SOUND, NOT_SOUND, NOT_A_REPLAY, TOO_NEW = "sound", "not sound", "not a replay", "too new"
MISSING = "with receipts and no replay"


class Audit(NamedTuple):
    """What every replay of one run is checked against, and how it is reported."""

    saved: Mapping[str, Saved]
    """What players saved, by game id."""
    keys: frozenset[str] | None
    is_only_replay: bool
    as_json: bool


class SignedLog(NamedTuple):
    """Names a log that passed its audit and has a good signature."""

    key: str
    head: str


class Finding(NamedTuple):
    """The verdict on one replay. It is kept small, because a run may hold very many."""

    name: str
    line: int | None
    status: str
    headline: str
    lines: list[str]
    json: str
    game_id: str | None = None
    log: SignedLog | None = None
    cautions: int = 0


def audit_pair(audit: Audit, pair: Pair) -> Finding:
    """Audit one replay. This may run in another process."""
    name, line = pair.replay.name, pair.replay.line
    try:
        replay = read_replay(pair.replay.read(), MAX_BYTES)
        evidence = _evidence_in(pair.evidence) if pair.evidence else None
    except NotAReplay as error:
        failure = {**failed(str(error)), "error": error.kind}
        if isinstance(error, TooNew):
            text = as_json(name, line, {**failure, "too_new": True})
            return Finding(name, line, TOO_NEW, str(error), [], text)
        text = as_json(name, line, failure)
        return Finding(name, line, NOT_A_REPLAY, f"not a replay: {error}", [], text)
    saved = audit.saved.get(str(replay.get("id"))) or Saved()
    if audit.is_only_replay and not saved:
        # Otherwise a forger could avoid every receipt by changing the game's id.
        saved = Saved(receipts=next(iter(audit.saved.values()), saved).receipts[:1])
    report = verify(replay, (), audit.keys, evidence=evidence, saved=saved)
    if report["valid"]:
        status, headline = SOUND, report_text.sound_headline(len(report["cautions"]))
        lines = list(report_text.caution_lines(report))
        if audit.is_only_replay:
            lines += report_text.sound_lines(report, replay["events"])
    else:
        status, headline = NOT_SOUND, report_text.unsound_headline(report["problems"])
        lines = list(report_text.unsound_lines(report))
    lines += report_text.ignored_lines(report)
    log = None
    if report["replay_valid"]:
        log = SignedLog(replay["key"], replay["events"][-1]["hash"])
    text = as_json(name, line, report) if audit.as_json else ""
    return Finding(
        name, line, status, headline, lines, text, report["id"], log, len(report["cautions"])
    )


def _evidence_in(source: Source) -> dict[str, Any]:
    try:
        return read_evidence(source.read(), MAX_BYTES)
    except NotAReplay as error:
        place = display_name(source.name, source.line)
        raise type(error)(f"its evidence, {place}: {error}", error.kind) from None


def failed(detail: str) -> dict[str, Any]:
    return {"valid": False, "problems": [{"seq": None, "detail": detail}]}


def as_json(name: str, line: int | None, report: Mapping[str, Any]) -> str:
    return json.dumps({"file": name, **({"line": line} if line else {}), **report})
