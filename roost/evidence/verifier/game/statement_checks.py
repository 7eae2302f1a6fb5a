"""Check players' statements against a sound log: rules 2 to 7 of docs/spec/evidence.md."""

from collections.abc import Iterator, Sequence

from domain.log.chain import Event
from domain.table.versions import rules_of
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.protocol.statements import LoggedStatement, Statement
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.history import has_event
from roost.evidence.verifier.log import Problem
from roost.evidence.verifier.log.differences import quoted


def statement_problems(
    logged: Sequence[LoggedStatement], acts: Sequence[Act], events: Sequence[Event]
) -> Iterator[Problem]:
    """Yield a problem for each statement that is missing, unwanted or wrong."""
    statements = {item["seq"]: item["statement"] for item in logged}
    if [item["seq"] for item in logged] != sorted(statements):
        yield {"seq": None, "detail": "the statements are out of order, or an event has two"}
    for seq in sorted(statements.keys() - {act.seq for act in acts if act.key}):
        detail = f"there is a statement for event {seq}, which needs none"
        yield {"seq": seq if 0 < seq <= len(events) else None, "detail": detail}
    last_seating: dict[str, Act] = {}
    for act in acts:
        previous = last_seating.get(act.name)
        if reason := _reseating_error(act, previous, previous and statements.get(previous.seq)):
            yield {"seq": act.seq, "detail": reason}
        if act.key and (reason := _error(statements.get(act.seq), act, previous, events)):
            yield {"seq": act.seq, "detail": f"{act.name}'s {act.kind} {reason}"}
        if act.kind in ("join", "leave"):
            last_seating[act.name] = act


def _reseating_error(act: Act, previous: Act | None, leave: Statement | None) -> str | None:
    if act.kind == "join" and previous and leave and leave["replaces"] and act.key != previous.key:
        return f"{act.name} was unseated without their key, and seated again without it"
    return None


def _error(
    statement: Statement | None, act: Act, previous: Act | None, events: Sequence[Event]
) -> str | None:
    if statement is None:
        return "is not signed, though the seat is bound to a key"
    if reason := _signature_error(statement, act):
        return reason
    created = events[0]["data"]
    if not act.is_command(rules_of(created), statement["command"]):
        signed, found = quoted(statement["command"]), quoted(act.command)
        return f"is not what was signed: expected {signed}, found {found}"
    seat = act.default_seat if statement["seat"] is None else statement["seat"]
    for name, stated, logged in (
        ("game", statement["game"], created["id"]),
        ("name", statement["name"], act.name),
        ("seat", seat, act.seat),
        ("step", statement["step"], act.step),
    ):
        if stated != logged:
            return f"was signed for the {name} {quoted(stated)}, and logged for {quoted(logged)}"
    seen = statement["seen"]
    if seen["seq"] >= act.seq or not has_event(events, seen):
        return f"was signed in another history: its player had seen another event {seen['seq']}"
    if act.kind in ("join", "leave") and previous and seen["seq"] < previous.seq:
        return f"reuses a signature from before event {previous.seq}"
    return None


def _signature_error(statement: Statement, act: Act) -> str | None:
    key, replaces = statement["key"], statement["replaces"]
    is_unsigned_override = act.kind != "join" and replaces == act.key != key
    if not is_unsigned_override and (key, replaces) != (act.key, None):
        return "is not signed by the seat's key, and is no proper unsigned override"
    if (key, statement["signature"]) != (None, None) and not is_signed("statement", statement):
        return "has a signature that does not fit"
    return None
