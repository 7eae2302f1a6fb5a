"""Judge what a sound log puts in its players' names, by the evidence file and their records."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from domain.table.versions import rules_of
from domain.text import count_of, join_words
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.protocol.statements import Statement
from roost.evidence.verifier.game.acts import Act, acts_in
from roost.evidence.verifier.game.draws import judge_draws
from roost.evidence.verifier.game.evidence_file import evidence_problems
from roost.evidence.verifier.game.late_notes import judge_notes
from roost.evidence.verifier.game.records import judge_unsent, recorded_names, unsent_acts
from roost.evidence.verifier.game.refusals import judge_refusals
from roost.evidence.verifier.game.remarks import Remark, remark, remarks_on
from roost.evidence.verifier.game.saved import Saved
from roost.evidence.verifier.game.seats import SeatVerdict, list_seqs, seat_verdicts
from roost.evidence.verifier.game.timing import timing_cautions
from roost.evidence.verifier.game.views import judge_views
from roost.evidence.verifier.log import Problem
from roost.evidence.verifier.log.problem import in_order
from roost.evidence.verifier.log.structure import is_digest

_MOST_PROBLEMS = 10


class PlayersPart(NamedTuple):
    """With any problem, the fields after `ignored` are empty."""

    problems: Sequence[Problem] = ()
    ignored: Sequence[str] = ()
    signed: int = 0
    cautions: Sequence[str] = ()
    seats: Sequence[SeatVerdict] = ()
    remarks: Sequence[Remark] = ()


def judge_players_part(
    replay: Mapping[str, Any], evidence: Any, saved: Saved, trusted_keys: Collection[str] | None
) -> PlayersPart:
    """Apply the rules of docs/spec/evidence.md. `evidence` is None if there is no such file."""
    events = replay["events"]
    acts, ignored = acts_in(events), []
    keys = [replay.get("key")] if trusted_keys is None else trusted_keys
    if evidence is not None:
        problems = evidence_problems(evidence, replay, acts, trusted_keys)
        key = evidence.get("key")
        if is_digest(key) and key not in keys and (problems or trusted_keys is not None):
            ignored.append(f"the evidence file accuses nobody: its key, {key}, is not trusted")
            evidence = None
        elif problems:
            return PlayersPart(in_order(problems)[:_MOST_PROBLEMS])
    held_notes = [n for n in saved.notes if n["key"] in keys and is_signed("late", n)]
    if unsigned := len(saved.notes) - len(held_notes):
        ignored.append(f"{count_of(unsigned, 'late note')} that no trusted key signed")
    all_notes = [*(evidence["late"] if evidence else ()), *held_notes]
    notes = judge_notes(all_notes, events)
    statements = {s["seq"]: s["statement"] for s in evidence["statements"]} if evidence else {}
    signed = {seq for seq, statement in statements.items() if not statement["replaces"]}
    game = rules_of(events[0]["data"])
    unsent = list(unsent_acts(saved.sent, acts, game, signed))
    by_record = [
        judge_unsent(unsent, saved.requests),
        judge_views(saved.views, events),
        judge_refusals(saved.requests, acts, all_notes, events),
    ]
    if problems := [*notes.problems, *(each for found in by_record for each in found.problems)]:
        return PlayersPart(in_order(problems)[:_MOST_PROBLEMS], ignored)
    recorded, draws = recorded_names(saved.sent), judge_draws(saved.sent, acts, events)
    unsigned_overrides = [act for act in acts if act.seq in statements and act.seq not in signed]
    cautions = [
        *(caution for found in by_record for caution in found.cautions),
        *_override_cautions([act for act in unsigned_overrides if act.name not in recorded]),
        *draws.cautions,
        *timing_cautions(saved.spans, events),
        *notes.cautions,
        *([] if evidence else _missing_file_cautions(acts)),
    ]
    remarks = [*remarks_on(events), *notes.remarks, *_key_changes(acts, statements)]
    vouched = recorded - {act.name for act in unsent}
    seats = seat_verdicts(events, acts, statements, vouched, draws.sent_once)
    remarks.sort(key=lambda each: each["seq"])
    return PlayersPart((), ignored, len(signed), cautions, seats, remarks)


def _override_cautions(unsigned_overrides: Sequence[Act]) -> Iterator[str]:
    tail = "not signed by the seat's key. Either the player used another device, or the server lies"
    for act in unsigned_overrides:
        if act.kind != "move":
            yield f"{act.name}'s {act.kind} (seq {act.seq}) is {tail}"
    for name in dict.fromkeys(act.name for act in unsigned_overrides if act.kind == "move"):
        seqs = [act.seq for act in unsigned_overrides if (act.name, act.kind) == (name, "move")]
        verb = "is" if len(seqs) == 1 else "are"
        yield f"{count_of(len(seqs), 'move')} by {name} ({list_seqs(seqs)}) {verb} {tail}"


def _missing_file_cautions(acts: Sequence[Act]) -> Iterator[str]:
    if names := list(dict.fromkeys(act.name for act in acts if act.key)):
        yield (
            f"{join_words(names)} bound a key, but no evidence file was checked, so all that they "
            "did is the server's word. It comes from GET /v1/games/{id}/evidence"
        )


def _key_changes(acts: Sequence[Act], statements: Mapping[int, Statement]) -> Iterator[Remark]:
    last_keys: dict[str, str | None] = {}
    for act in acts:
        if act.seq not in statements:
            continue
        key = statements[act.seq]["key"]
        if act.kind != "join" and key != last_keys[act.name]:
            other = f"another key, {key}" if key else "no key"
            using = "the seat's key again" if key == act.key else other
            yield remark(act.seq, "key_change", f"{act.name} went on with {using}")
        last_keys[act.name] = key
