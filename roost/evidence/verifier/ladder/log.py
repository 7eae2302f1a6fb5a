"""Checks a ladder's records: their rules, their checkpoints, and the standings that they give."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from domain.ladders.state import Ladder
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import Checkpoint
from roost.evidence.protocol.merkle import MerkleTree
from roost.evidence.standings.detail import detail
from roost.evidence.verifier.ladder.aliases import as_shown
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import Download, Kept
from roost.evidence.verifier.ladder.rules import BrokenRule, Rerun
from roost.evidence.verifier.ladder.shapes import shape_error

_TOLERANCES = {"elo": 1, "elo_interval": 1, "rating": 0.002, "uncertainty": 0.002}
"""Rounding may differ from one machine to another."""
_NOT_COMPARED = ("history", "sentence")
_MOST_DIFFERENCES = 5


def fold_records(download: Download, found: Findings) -> tuple[Ladder, list[Any]] | None:
    """Fold the log, and compare the standings on the way. Return None at a record that is bad.

    Otherwise return the ladder, and its records with their evidence.
    """
    rerun, shown = None, download.shown if isinstance(download.shown, dict) else {}
    beside = {line["seq"]: line for line in download.evidence or ()}
    records, is_compared = [], False
    for seq, served in enumerate(download.records, 1):
        try:
            if reason := shape_error(served, seq, beside.get(seq, {})):
                raise BrokenRule(reason)
            records.append(served | beside[seq] if seq in beside else served)
            record: Any = {k: v for k, v in records[-1].items() if k not in ("seq", "at")}
            if rerun:
                rerun.apply(record, served["at"])
            else:
                rerun = Rerun(record, served["at"], has_evidence=bool(beside))
            if seq == len(download.records):
                rerun.finish()
            if not is_compared and (is_compared := _is_shown(rerun.ladder, shown)):
                differences = list(_differences(as_shown(rerun.ladder, shown), shown, "ladder", 0))
                for difference in differences[:_MOST_DIFFERENCES]:
                    found.problem(8, f"the standings are not the log's: {difference}")
        except (BrokenRule, ArithmeticError, LookupError, ValueError) as error:
            reason = str(error) if isinstance(error, BrokenRule) else "it does not fit those before"
            game = served.get("game") if seq > 1 and isinstance(served, dict) else None
            found.problem(3, f"record {seq}: {reason}", game if isinstance(game, str) else None)
            return None
    if not is_compared:
        found.problem(8, "the standings in ladder.json are those of no part of this log")
    return (rerun.ladder, records) if rerun else None


def check_checkpoints(
    download: Download, ladder: Ladder, kept: Kept, keys: Collection[str], found: Findings
) -> int:
    """Check the log against its checkpoint and the saved ones. Return how many of those fit."""
    tree, newest, ladder_id = MerkleTree(), download.checkpoint, ladder.id
    with suppress(UnicodeError):  # the records have a problem already
        for record in download.records:
            tree.append(canonical(record))
    if newest is None:
        if any(_is_from_a_signing_server(record) for record in download.records):
            found.problem(1, "the checkpoint is missing, so nobody has signed this log")
        else:
            found.caution(1, "the log is not signed: a server of release 1.0 gives no checkpoint")
    elif (newest.ladder, newest.log_version) != (
        ladder_id,
        ladder.log_version,
    ) or not newest.signer(keys):
        found.problem(1, "the checkpoint is not one that a trusted key signed for this ladder")
    elif newest.size != tree.size or newest.root != tree.root(tree.size):
        counts = f"{tree.size} are here, and it is for {newest.size}"
        found.problem(1, f"the records are not those that the checkpoint signs: {counts}")
    earlier = set(download.history.checkpoints) - {newest}
    saved = [each for each in {*kept.checkpoints, *earlier} if each.ladder == ladder_id]
    signed = sorted(each for each in saved if each.signer(keys))
    if len(signed) < len({*kept.checkpoints, *earlier}):
        found.caution(2, "saved checkpoints of another ladder, or by no trusted key, are set aside")
    return _compare(signed, earlier, tree, found)


def _compare(
    saved: Sequence[Checkpoint], earlier: Collection[Checkpoint], tree: MerkleTree, found: Findings
) -> int:
    """Compare checkpoints, shortest first, with the log. Those in `earlier` are older than it."""
    for fitting, each in enumerate(saved):
        if each.size <= tree.size and each.root == tree.root(each.size):
            continue
        signed = f"the server signed a log of {each.size} records"
        if each.size <= tree.size:
            found.problem(2, f"{signed} that this one does not extend: it was rewritten")
        elif any(longer in earlier for longer in saved[fitting:]):
            found.problem(2, f"{signed} before, and this has {tree.size}: some were removed")
        else:
            fix = "download it again; if it is still shorter, records were removed"
            found.caution(2, f"{signed}, and this has only {tree.size}: {fix}")
        return fitting
    return len(saved)


def _is_from_a_signing_server(record: Any) -> bool:
    return isinstance(record, dict) and not record.keys().isdisjoint(
        {"hash", "joins", "log_version"}
    )


def _is_shown(ladder: Ladder, shown: dict[str, Any]) -> bool:
    """Say whether the saved standings are of the log so far. Release 1.0 gave them no `seq`."""
    if "seq" in shown:
        return bool(shown["seq"] == ladder.seq)
    counts = shown.get("games_played"), shown.get("status"), shown.get("playing")
    return counts == (ladder.games_played, ladder.status, list(ladder.playing)) and not any(
        _differences(detail(ladder), shown, "", 0)
    )


def _differences(own: Any, shown: Any, path: str, tolerance: float) -> Iterator[str]:
    """Compare the fields that both have, since a release may add some."""
    if isinstance(own, dict) and isinstance(shown, dict):
        if "standings" in own and "seq" not in shown:  # release 1.0 had another order
            own, shown = _rows_by_name(own), _rows_by_name(shown)
        for name in (name for name in own if name in shown and name not in _NOT_COMPARED):
            yield from _differences(
                own[name], shown[name], f"{path}.{name}", _TOLERANCES.get(name, 0)
            )
    elif isinstance(own, list) and isinstance(shown, list) and len(own) == len(shown):
        for number, (ours, theirs) in enumerate(zip(own, shown, strict=True)):
            label = ours["name"] if isinstance(ours, dict) and "name" in ours else number
            yield from _differences(ours, theirs, f"{path}[{label}]", tolerance)
    elif own != shown and not (_is_number(own, shown) and abs(own - shown) <= tolerance):
        yield f"expected {path} to be {own!r:.200}, found {shown!r:.200}"


def _rows_by_name(ladder: dict[str, Any]) -> dict[str, Any]:
    with suppress(LookupError, TypeError):
        return {
            **ladder,
            "standings": sorted(ladder["standings"], key=lambda row: row["name"]),
            "head_to_head": sorted(
                ladder["head_to_head"], key=lambda p: (p["name"], p["opponent"])
            ),
        }
    return ladder


def _is_number(*values: Any) -> bool:
    return all(type(value) in (int, float) for value in values)
