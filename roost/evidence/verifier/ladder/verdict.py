"""Runs every check on a ladder."""

from collections.abc import Sequence
from typing import Any

from roost.evidence.standings.detail import detail
from roost.evidence.verifier.files.findings import Audit
from roost.evidence.verifier.ladder.accounting import check_accounts, check_kept_games
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import read_download, read_kept
from roost.evidence.verifier.ladder.log import check_checkpoints, fold_records


def verify_ladder(
    folder: str, checkpoint_files: Sequence[str], audit: Audit, jobs: int
) -> dict[str, Any]:
    """Return the verdict on a downloaded ladder."""
    download, kept, found = read_download(folder), read_kept(checkpoint_files), Findings()
    keys = audit.keys or frozenset(download.keys)
    report: dict[str, Any] = {"id": None, "records": len(download.records), "games": 0}
    report |= {"checkpoints": 0, "standings": None, "verdict": None}
    if ladder := fold_records(download, found):
        report["id"] = ladder.id
        report["checkpoints"] = check_checkpoints(download, ladder.id, kept, keys, found)
        report["games"] = check_accounts(download, ladder, audit.saved, keys, jobs, found)
        check_kept_games(ladder, kept, keys, found)
        if not found.problems:
            own = detail(ladder)
            report |= {"standings": own["standings"], "verdict": own["verdict"]}
    return {
        "valid": not found.problems,
        "problems": sorted(found.problems, key=lambda problem: problem["game"] is None),
        "cautions": sorted(found.cautions, key=lambda caution: caution["game"] is not None),
        "signer": "trusted" if audit.keys else "unchecked",
        **report,
    }
