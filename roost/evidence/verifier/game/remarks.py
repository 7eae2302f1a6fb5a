"""What the rules allow but a reader should know: outages, reseatings and late moves."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypedDict

from domain.log.chain import Event
from domain.log.timestamps import to_millis
from domain.text import escape_controls

RemarkKind = Literal["outage", "reseating", "late_move", "key_change", "refused_move"]


class Remark(TypedDict):
    """Something in a sound log that may matter in a dispute. It is not a fault."""

    seq: int
    kind: RemarkKind
    detail: str


def remark(seq: int, kind: RemarkKind, detail: str) -> Remark:
    return {"seq": seq, "kind": kind, "detail": escape_controls(detail)}


def remarks_on(events: Sequence[Event]) -> Iterator[Remark]:
    """Yield the remarks on a sound log, in order."""
    seated: dict[int, str] = {}
    entropy_by_name: dict[str, str | None] = {}
    deadline = None
    for event in events:
        seq, data = event["seq"], event["data"]
        match event["type"]:
            case "awaited":
                deadline = data["deadline"]
            case "extended":
                deadline, lost = data["deadline"], seconds_between(data["since"], data["until"])
                detail = f"the server says that it was down for {lost}, and extended the deadline"
                yield remark(seq, "outage", detail)
            case "joined":
                name, entropy = data["name"], data["entropy"]
                if name in entropy_by_name:
                    which = "the same" if entropy_by_name[name] == entropy else "other"
                    yield remark(seq, "reseating", f"{name} was seated again, with {which} entropy")
                seated[data["seat"]], entropy_by_name[name] = name, entropy
            case "unseated":
                detail = f"{seated[data['seat']]} left seat {data['seat']} before the start"
                yield remark(seq, "reseating", detail)
            case "moved" if data["by"] == "player" and deadline and event["at"] > deadline:
                late = seconds_between(deadline, event["at"])
                detail = f"a move by {seated[data['seat']]} was accepted {late} after the deadline"
                yield remark(seq, "late_move", detail)


def seconds_between(earlier: str, later: str) -> str:
    """Give the time between two timestamps, as in `1.25 s`."""
    return f"{(to_millis(later) - to_millis(earlier)) / 1000:.3f}".rstrip("0").rstrip(".") + " s"
