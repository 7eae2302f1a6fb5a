"""The checks that look across files: stray evidence, two logs under one id, and missing games."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from domain.text import count_of, escape_controls
from roost.evidence.verifier.files.findings import (
    MISSING,
    NOT_SOUND,
    SOUND,
    Audit,
    Finding,
    as_json,
    audit_pair,
    failed,
)
from roost.evidence.verifier.files.pairing import Pair
from roost.evidence.verifier.files.report_text import problem_line
from roost.evidence.verifier.files.sources import (
    MAX_BYTES,
    STANDARD_INPUT,
    Source,
    display_name,
    sources_in,
)
from roost.evidence.verifier.game import NotAReplay, read_replay
from roost.evidence.verifier.game.receipts import why_worthless
from roost.evidence.verifier.log import Problem


def with_later_evidence(
    findings: Sequence[Finding], audit: Audit, unpaired: Mapping[str, Source]
) -> Iterator[Finding]:
    """Audit again each replay whose evidence came later. Report the evidence that is left over."""
    left_over = dict(unpaired)
    for finding in findings:
        if (evidence := unpaired.get(finding.game_id or "")) and (replay := _read_again(finding)):
            left_over.pop(finding.game_id or "", None)
            yield audit_pair(audit, Pair(replay, evidence))
        else:
            yield finding
    for evidence in left_over.values():
        yield audit_pair(audit, Pair(evidence, None))


def with_forks_marked(findings: Sequence[Finding], has_trusted_keys: bool) -> list[Finding]:
    """Mark as not sound each log whose signer also signed another log under the same id.

    Trusted keys count as one signer. Without them, a stranger's made-up game accuses nobody.
    """
    by_id: dict[str | None, dict[tuple[str, str], Finding]] = defaultdict(dict)
    for finding in findings:
        if finding.log:
            by_id[finding.game_id].setdefault(finding.log, finding)
    marked = []
    for finding in findings:
        if log := finding.log:
            others = {k: other for (k, h), other in by_id[finding.game_id].items() if h != log.head}
            if rival := next(iter(others.values()), None):
                if has_trusted_keys or log.key in others:
                    finding = _as_fork(finding, others.get(log.key, rival))
                else:
                    warning = f"{_place(rival)} has another log under this id, by another key."
                    finding = finding._replace(lines=[*finding.lines, warning])
        marked.append(finding)
    return marked


def missing_games(
    findings: Sequence[Finding], audit: Audit, saved_in: Mapping[str, str]
) -> Iterator[Finding]:
    """Yield a finding for each game that has a receipt from the service, and no replay."""
    keys = audit.keys or {finding.log.key for finding in findings if finding.log}
    for game_id in sorted(audit.saved.keys() - {finding.game_id for finding in findings}):
        receipts = [r for r in audit.saved[game_id].receipts if not why_worthless(r, keys)]
        if receipts:
            detail = (
                f"game {escape_controls(game_id)} has {count_of(len(receipts), 'receipt')}, up to "
                f"event {max(receipt['seq'] for receipt in receipts)}, and no replay: "
                "it was left out, or it is not over"
            )
            name = saved_in[game_id]
            text = as_json(name, None, {**failed(detail), "id": game_id, "missing": True})
            yield Finding(name, None, MISSING, detail, [], text, game_id)


def _as_fork(finding: Finding, rival: Finding) -> Finding:
    pairs = enumerate(zip(_hashes(finding), _hashes(rival), strict=False), 1)
    problem: Problem = {
        "seq": next((seq for seq, (ours, theirs) in pairs if ours != theirs), None),
        "detail": f"two logs were signed under one id: this one differs from {_place(rival)}",
    }
    text = finding.json
    if text:
        report = json.loads(text)
        changes: dict[str, object] = {
            "valid": False,
            "result": None,
            "cautions": [],
            "seats": [],
            "remarks": [],
        }
        text = json.dumps({**report, **changes, "problems": [problem, *report["problems"]]})
    headline = "not sound; two logs under one id" if finding.status == SOUND else finding.headline
    lines = [problem_line(problem), *finding.lines]
    return finding._replace(status=NOT_SOUND, headline=headline, lines=lines, json=text, cautions=0)


def _hashes(finding: Finding) -> list[str]:
    """Read a log's hashes again, if that is possible. To keep them all would take much memory."""
    if not (source := _read_again(finding)):
        return []
    try:
        return [event["hash"] for event in read_replay(source.read(), MAX_BYTES)["events"]]
    except NotAReplay:
        return []


def _read_again(finding: Finding) -> Source | None:
    if finding.name == STANDARD_INPUT or not Path(finding.name).is_file():
        return None
    return next((s for s in sources_in(finding.name) if s.line == finding.line), None)


def _place(finding: Finding) -> str:
    return display_name(finding.name, finding.line)
