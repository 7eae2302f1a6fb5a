"""Runs every check on a ladder."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from domain.errors import TooNew
from roost.evidence.standings.detail import detail
from roost.evidence.verifier.files.findings import Audit
from roost.evidence.verifier.files.sources import Unreadable, display_name
from roost.evidence.verifier.ladder.accounting import check_accounts
from roost.evidence.verifier.ladder.cautions import keys_by_name, note_records
from roost.evidence.verifier.ladder.claims import claims_of
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import lacks_evidence, read_download, read_kept
from roost.evidence.verifier.ladder.kept import check_kept
from roost.evidence.verifier.ladder.log import check_checkpoints, fold_records


def verify_ladder(
    folder: str, checkpoint_files: Sequence[str], audit: Audit, jobs: int
) -> dict[str, Any]:
    """Return the verdict on a downloaded ladder. See docs/reference/verdicts.md."""
    download, kept, found = read_download(folder), read_kept(checkpoint_files), Findings()
    if kept.entries and download.evidence is None:
        raise lacks_evidence(folder)
    keys = audit.keys or frozenset(download.keys)
    report: dict[str, Any] = {"id": None, "records": len(download.records), "games": 0}
    report |= {"checkpoints": 0, "standings": None, "verdict": None, "status": None, "root": None}
    report |= {"games_played": 0, "keys": {}, "proved": [], "unproved": [], "run_by": None}
    try:
        folded = fold_records(download, found)
    except TooNew as error:
        lacks = f"which lacks {error.args[0]}; upgrade Roost"
        raise Unreadable(f"{display_name(folder)}: it is too new for this Roost, {lacks}") from None
    if folded:
        ladder, records = folded
        fitting = check_checkpoints(download, ladder, kept, keys, found)
        games = download.games_folder
        checked = check_accounts(games, ladder, records, audit.saved, keys, jobs, found)
        check_kept(ladder, records, checked, kept, audit.saved, keys, found)
        note_records(ladder, records, checked, found)
        report |= {"id": ladder.id, "checkpoints": fitting, "games": len(checked)}
        report["run_by"] = ladder.terms["creator"] if ladder.terms["hosted"] else None
        report["keys"] = keys_by_name(records, checked, found)
        if not found.problems:
            own: Any = detail(ladder)
            report |= {it: own[it] for it in ("standings", "verdict", "status", "games_played")}
            report["root"] = download.checkpoint and b64encode(download.checkpoint.root).decode()
            for is_proved, claim in claims_of(ladder, records, checked, fitting):
                report["proved" if is_proved else "unproved"].append(claim)
    return {
        "valid": not found.problems,
        "problems": sorted(found.problems, key=lambda problem: problem["game"] is None),
        "cautions": sorted(found.cautions, key=lambda caution: caution["game"] is not None),
        "totals": found.totals(),
        "signer": "trusted" if audit.keys else "unchecked",
        **report,
    }
