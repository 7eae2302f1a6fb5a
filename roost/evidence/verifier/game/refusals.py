"""Find the legal moves that the server did not take: rule 13 of docs/spec/evidence.md."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from domain.log.chain import Event
from domain.log.schema import by_type, validation_error
from domain.table.state import Table
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.statements import LateNote
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.history import has_event, tables_at
from roost.evidence.verifier.game.late_notes import timeouts_in
from roost.evidence.verifier.game.records import ONLY_ITS_HOLDER, RecordFindings
from roost.evidence.verifier.game.saved import Sent
from roost.evidence.verifier.game.seats import list_seqs
from roost.evidence.verifier.log.differences import quoted

_TOO_LATE = ("stale", "not_running")
_REPLACED = (
    "{name} sent a legal move, and then another for the same step, which the log has ({seqs}). "
    "Either the server refused the first falsely, or it was lost, met a limit, or came after a "
    "move from another device"
)
_CALLED_LATE = (
    "a legal move of {name} was refused as too late with no late note, and the clock moved instead "
    "({seqs}). Either the refusal was false, or the log went back"
)


def judge_refusals(
    requests: Sequence[Sent],
    acts: Sequence[Act],
    notes: Sequence[LateNote],
    events: Sequence[Event],
) -> RecordFindings:
    """`requests` has what was sent and what failed, in the record's order."""
    found, doubts = RecordFindings([], []), defaultdict(set)
    steps: dict[tuple[str, int | None], list[Sent]] = defaultdict(list)
    for item in requests:
        if item["step"] and "seen" in item and has_event(events, item["seen"]):
            steps[item["name"], item["step"]].append(item)
    steps = {step: items for step, items in steps.items() if len(items) > 1}
    tables = tables_at({item["seen"]["seq"] for items in steps.values() for item in items}, events)
    first_acts = {(act.name, act.step): act for act in reversed(acts)}
    timeouts = timeouts_in(events)
    unnoted = timeouts.keys() - {(note["seat"], note["step"]) for note in notes}
    for (name, step), items in steps.items():
        act = first_acts.get((name, step or 0))
        game, unrefused = tables[1].game, 0
        is_logged = [bool(act and act.is_command(game, item["command"])) for item in items]
        logged_at = is_logged.index(True) if any(is_logged) else -1
        failed = {canonical(item["command"]) for item in items if "code" in item}
        for place, item in enumerate(items):
            table, code = tables[item["seen"]["seq"]], item.get("code")
            # In a race the step stays open after a seat has answered, perhaps from another device.
            may_have_moved = len(table.wait.seats) > 1 and (act or unrefused > 1)
            unrefused += -1 if code else 1
            if not _is_legal(item, table) or "expected_seq" in item:
                continue
            wait: Any = table.seat_of(name), step
            if code == "illegal_move" or (code == "not_your_turn" and not may_have_moved):
                detail = (
                    f"the record shows that {name}'s legal move {quoted(item['command'])} was "
                    f"refused as {code}. {ONLY_ITS_HOLDER}"
                )
                found.problems.append({"seq": table.seq, "detail": detail})
            elif act and place < logged_at and (code or canonical(item["command"]) not in failed):
                doubts[_REPLACED, name].add(act.seq)
            elif code in _TOO_LATE and wait in unnoted and item.get("signature"):
                doubts[_CALLED_LATE, name].add(timeouts[wait][0])  # a server of 1.0 gives no notes
    for (text, name), seqs in doubts.items():
        words = text.format(name=name, seqs=list_seqs(sorted(seqs)))
        found.cautions.append(f"the record shows that {words}")
    return found


def _is_legal(item: Sent, table: Table) -> bool:
    """Say whether an honest server takes this move at this table."""
    game, move, seat = table.game, item["command"], table.seat_of(item["name"])
    shape = by_type(game.shapes.move).get(str(move.get("type")))
    if seat is None or seat not in table.wait.seats or item["step"] != table.wait.step:
        return False
    if not shape or validation_error(game.with_optional_fields(move), shape, "move"):
        return False
    return game.without_optional_fields(move) in game.legal_moves(table.state, seat)
