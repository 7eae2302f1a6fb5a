"""Check a log by playing it again: the referee must give exactly the events that were logged."""

from collections.abc import Sequence
from typing import Any

from domain.errors import RuleViolation
from domain.log.chain import Event
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.state import Table
from domain.table.versions import implied_options, rules_of
from roost.evidence.protocol.canonical import canonical
from roost.evidence.verifier.log.differences import describe, difference
from roost.evidence.verifier.log.problem import Problem
from roost.evidence.verifier.log.structure import event_error


class _NotAllowed(Exception):
    """No request, made at this point, would have caused the event."""


_EVENTS_AT_ONCE = 500
"""No other thread runs while JSON is encoded, so a long log is compared in parts."""


def is_exact_rerun(events: Sequence[Any], seed: bytes) -> bool:
    """Say whether the log is, byte for byte, what the referee makes of its requests.

    Such a log is sound. This takes about half the time of the checks that can name a fault,
    because it validates only the requests and hashes each event only once.
    """
    table, expected = None, list[Event]()
    try:
        while len(expected) < len(events):
            cause = events[len(expected)]
            if event_error(cause, events[0] if table else None):
                return False
            referee = _rerun(table, cause, seed, hide_secrets=False)
            table = referee.table
            expected += referee.events
        parts = (slice(n, n + _EVENTS_AT_ONCE) for n in range(0, len(expected), _EVENTS_AT_ONCE))
        return all(canonical(expected[part]) == canonical(events[part]) for part in parts)
    except (_NotAllowed, TypeError, ValueError, RecursionError):
        return False


def rule_problems(
    log: Sequence[Event], seed: bytes, *, whole: bool, hide_secrets: bool
) -> list[Problem]:
    """Return the first event that breaks the rules, if any. Later ones cannot be checked.

    If `whole` is false, the log may stop in the middle of a request. With `hide_secrets`, the
    problem quotes no hidden card.
    """
    table, done = None, 0
    while done < len(log):
        try:
            referee = _rerun(table, log[done], seed, hide_secrets)
        except _NotAllowed as error:
            return [{"seq": done + 1, "detail": str(error)}]
        for expected in referee.events:
            if done == len(log):
                detail = f"expected {describe(expected)}, found that the log stops"
                return [{"seq": done + 1, "detail": detail}] if whole else []
            if reason := difference(referee.table.game, expected, log[done], hide_secrets):
                return [{"seq": done + 1, "detail": reason}]
            done += 1
        table = referee.table
    return []


def _rerun(table: Table | None, cause: Event, seed: bytes, hide_secrets: bool) -> Referee:
    if table is None:
        return _rerun_creation(cause, seed)
    return _rerun_request(table, cause, seed, hide_secrets)


def _rerun_creation(event: Event, seed: bytes) -> Referee:
    data = event["data"]
    origin = {name: data[name] for name in ("creator", "ladder", "rematch_of")}
    game, places = rules_of(data), data["seats"]
    implied = implied_options(game, data["options"])
    options = {**implied, **data["options"]}
    try:
        created = created_event(data["id"], game, places, options, seed, event["at"], **origin)
    except RuleViolation as refusal:
        raise _NotAllowed(f"no such table can be created: {refusal.detail}") from None
    # The release that wrote the log knew neither later formats nor later options.
    created["data"]["format"] = data["format"]
    for name in implied:
        del created["data"]["options"][name]
    return Referee.for_new_game(created, seed)


def _rerun_request(table: Table, event: Event, seed: bytes, hide_secrets: bool) -> Referee:
    if table.result:
        raise _NotAllowed(f"expected nothing after the end of the game, found {describe(event)}")
    referee = Referee(table, seed, event["at"])
    try:
        _send_request(referee, event)
    except RuleViolation as refusal:
        # The reason why a move is illegal is meant for its mover, and may reveal their hand.
        secret = hide_secrets and event["type"] == "moved" and refusal.code == "illegal_move"
        answer = "" if secret else f' ("{refusal.detail}")'
        raise _NotAllowed(f"expected a refusal{answer}, found {describe(event)}") from None
    if not referee.events:
        raise _NotAllowed(f"expected {_awaited(table)}, found {describe(event)}")
    return referee


def _send_request(referee: Referee, event: Event) -> None:
    """Send the referee the request that would cause this event.

    Other types of event only follow from an earlier one, so nothing is sent for them.
    """
    table, data = referee.table, event["data"]
    match event["type"], data.get("by") or data.get("reason"):
        case "moved", "player" | "bot":
            referee.move(_seat(table, data["seat"]), data["move"])
        case "moved", "timeout":
            _require_deadline(table, event)
            referee.time_out()
        case "joined", _:
            referee.join(data["name"], data["seat"], data["entropy"])
        case "unseated", _:
            referee.unseat(_player(table, data["seat"]))
        case "left", "resigned":
            referee.resign(_player(table, data["seats"][0]))
        case "extended", _:
            referee.excuse_outage(data["since"], data["until"])
            if not referee.events:
                outage = f"one from {data['since']} until {data['until']}"
                raise _NotAllowed(f"expected a past outage that cost a clock time, found {outage}")
        case "finished", "cancelled":
            referee.cancel()
        case "finished", "expired":
            referee.expire()


def _require_deadline(table: Table, event: Event) -> None:
    if table.deadline is None:
        raise _NotAllowed("expected no timeout, as no clock was running; found one")
    if event["at"] < table.deadline:
        expected = f"expected none before the deadline, {table.deadline}"
        raise _NotAllowed(f"the timeout came early: {expected}; found one at {event['at']}")


def _seat(table: Table, seat: int) -> int:
    if seat >= len(table.seats):
        raise _NotAllowed(f"expected a seat from 0 to {len(table.seats) - 1}, found seat {seat}")
    return seat


def _player(table: Table, seat: int) -> int:
    if table.seats[_seat(table, seat)].kind != "player":
        raise _NotAllowed(f"only a player can leave a seat; found that no player holds seat {seat}")
    return seat


def _awaited(table: Table) -> str:
    if table.status == "waiting":
        return "an unseated player to take a seat"
    return "a move by " + " or ".join(f"seat {seat}" for seat in table.wait.seats)
