"""Hold the views that a client recorded against a sound log: rule 12 of docs/spec/evidence.md."""

from collections.abc import Sequence

from domain.log.chain import Event
from domain.table.state import Table
from domain.table.views import snapshot
from roost.evidence.protocol.record_lines import Shown, shown_in
from roost.evidence.verifier.game.history import has_event, tables_at
from roost.evidence.verifier.game.records import ONLY_ITS_HOLDER, RecordFindings
from roost.evidence.verifier.game.seats import list_seqs


def judge_views(views: Sequence[Shown], events: Sequence[Event]) -> RecordFindings:
    """Find the false views. One from another history is a caution, as a restore can cause it."""
    found, elsewhere = RecordFindings([], []), set()
    tables = tables_at({shown["seen"]["seq"] for shown in views}, events)
    for shown in views:
        seq, seat = shown["seen"]["seq"], shown["seat"]
        if not (part := _false_part(shown, tables.get(seq))):
            continue
        if has_event(events, shown["seen"]):
            detail = f"the record shows that seat {seat} was given a false {part}"
            found.problems.append({"seq": seq, "detail": f"{detail}. {ONLY_ITS_HOLDER}"})
        else:
            elsewhere.add(seq)
    if elsewhere:
        found.cautions.append(
            f"the record has a view that is not from this log ({list_seqs(sorted(elsewhere))}). "
            "Either the log went back, in a fail-over or a restore, or the view was false"
        )
    return found


def _false_part(shown: Shown, table: Table | None) -> str | None:
    if table is None or shown["seat"] not in (None, *range(len(table.seats))):
        return "seat"
    true = shown_in(snapshot(table, shown["seat"], table.at))
    if shown["step"] != true["step"]:
        return "step"
    if shown["view"] != true["view"]:
        return "view of the table"
    return "list of legal moves" if shown["legal"] != true["legal"] else None
