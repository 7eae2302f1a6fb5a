"""Check the evidence file that is served beside a replay: rule 1 of docs/spec/evidence.md."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from domain.log.schema import validation_error
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.protocol.statements import EvidenceFile
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.late_notes import judge_notes
from roost.evidence.verifier.game.statement_checks import statement_problems
from roost.evidence.verifier.log import Problem


def evidence_problems(
    evidence: Any,
    replay: Mapping[str, Any],
    acts: Sequence[Act],
    trusted_keys: Collection[str] | None,
) -> list[Problem]:
    """Return all that is wrong with the evidence file of a sound log, whoever signed it."""
    events = replay["events"]
    if reason := _file_error(evidence, events, trusted_keys):
        return [{"seq": None, "detail": f"the evidence file {reason}"}]
    return [
        *statement_problems(evidence["statements"], acts, events),
        *judge_notes(evidence["late"], events).problems,
    ]


def _file_error(
    evidence: Any, events: Sequence[Any], trusted_keys: Collection[str] | None
) -> str | None:
    if reason := validation_error(evidence, EvidenceFile, "evidence"):
        return f"is malformed: {reason}"
    if not is_signed("evidence", evidence):
        return "was changed after it was signed"
    if evidence["id"] != events[0]["data"]["id"]:
        return f"is for another game, {evidence['id']}"
    if (evidence["seq"], evidence["hash"]) != (len(events), events[-1]["hash"]):
        return "is for another log of this game: two logs were signed under one id"
    for note in evidence["late"]:
        if not is_signed("late", note) or note["key"] not in (trusted_keys or [note["key"]]):
            return "has a late note that the service did not sign"
    return None
