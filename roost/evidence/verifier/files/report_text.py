"""An audit report in plain words."""

from collections.abc import Iterator, Sequence

from domain.log.chain import Event
from domain.table.narration import narrate
from domain.table.versions import rules_of
from domain.text import count_of, escape_controls
from roost.evidence.verifier.game import Report
from roost.evidence.verifier.log import Problem

_MOST_IGNORED_SHOWN = 3

SIGNER_UNCHECKED = (
    "The signer is unchecked: anyone can sign a made-up game. "
    "Pass --public-key with the service's saved /v1/keys."
)


def sound_headline(cautions: int) -> str:
    return f"sound, with {count_of(cautions, 'caution')}" if cautions else "sound"


def sound_lines(report: Report, events: Sequence[Event]) -> Iterator[str]:
    """Say what the audit of a sound replay proved, and what it did not check."""
    *_, ending = narrate(events)
    title, game_id = rules_of(events[0]["data"]).title, escape_controls(str(report["id"]))
    yield f"{title} ({game_id}), {count_of(report['events'], 'event')}: {ending.text}"
    yield "No event was changed, the seed is the one committed to, and every shuffle, move,"
    yield "timeout and score is what the seed and the rules give."
    if not _had_entropy(events):
        yield "No player added entropy, so the server alone chose the shuffles."
    if fitting := report["receipts"]:
        yield f"{count_of(fitting, 'receipt')} {'fits' if fitting == 1 else 'fit'} the log."
    if fitting := report["answers"]:
        yield f"{count_of(fitting, 'saved answer')} {'fits' if fitting == 1 else 'fit'} the log."
    if report["signer"] == "trusted":
        yield f"Signed by {report['key']}, which you trust."
    else:
        yield f"Signed by {report['key']}."
        yield SIGNER_UNCHECKED
    for seat in report["seats"]:
        bot = " (a house bot)" if seat["kind"] == "bot" else ""
        yield f"Seat {seat['seat']}, {escape_controls(seat['name'])}{bot}:"
        yield from (f"  proved: {escape_controls(claim)}" for claim in seat["proved"])
        yield from (f"  the server's word: {escape_controls(claim)}" for claim in seat["unproved"])
    for remark in report["remarks"]:
        yield f"Remark on seq {remark['seq']}: {remark['detail']}."


def caution_lines(report: Report) -> Iterator[str]:
    return (f"Caution: {caution}." for caution in report["cautions"])


def unsound_lines(report: Report) -> Iterator[str]:
    yield from map(problem_line, report["problems"])
    if report["replay_valid"]:
        yield "By itself the replay is sound. It does not fit the evidence given with it."


def ignored_lines(report: Report) -> Iterator[str]:
    """Say which receipts were set aside. They do not count for or against the replay."""
    reasons = report["ignored"]
    yield from (f"Set aside: {reason}." for reason in reasons[:_MOST_IGNORED_SHOWN])
    if len(reasons) > _MOST_IGNORED_SHOWN:
        yield f"Set aside: {len(reasons) - _MOST_IGNORED_SHOWN} more."


def unsound_headline(problems: Sequence[Problem]) -> str:
    first = problems[0]["seq"]
    return f"not sound; the first bad event is seq {first}" if first else "not sound"


def problem_line(problem: Problem) -> str:
    return f"seq {problem['seq']}: {problem['detail']}" if problem["seq"] else problem["detail"]


def _had_entropy(events: Sequence[Event]) -> bool:
    """Whether a player added entropy to the shuffles. True also if the game never started."""
    by_seat = {e["data"]["seat"]: e["data"]["entropy"] for e in events if e["type"] == "joined"}
    return any(by_seat.values()) or all(event["type"] != "started" for event in events)
