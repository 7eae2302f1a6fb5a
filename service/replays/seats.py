"""Say for each seat what a sound replay proves, and what is still the server's word."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from domain.log.chain import Event
from domain.text import count_of


class SeatVerdict(TypedDict):
    """What is `proved` about one seat, and what is `unproved`: only the server's word."""

    seat: int
    name: str
    kind: Literal["player", "bot"]
    proved: list[str]
    unproved: list[str]


def seat_verdicts(events: Sequence[Event]) -> list[SeatVerdict]:
    """Return a verdict for each seat that was taken when a sound log ended."""
    joins: dict[int, Any] = {}
    counts: Counter[tuple[int, str]] = Counter()
    for event in events:
        data = event["data"]
        match event["type"]:
            case "joined":
                joins[data["seat"]] = data
            case "unseated":
                del joins[data["seat"]]
            case "moved":
                counts[data["seat"], data["by"]] += 1
            case "left" if data["reason"] == "resigned":
                counts[data["seats"][0], "resigned"] += 1
    verdicts = []
    for seat, place in enumerate(events[0]["data"]["seats"]):
        if seat in joins:
            verdicts.append(_player_verdict(joins[seat], counts))
        elif place["kind"] == "bot":
            verdicts.append(_bot_verdict(seat, place["name"], counts[seat, "bot"]))
    return verdicts


def _bot_verdict(seat: int, name: str, moves: int) -> SeatVerdict:
    proved = [f"{count_of(moves, 'legal move')}"] if moves else []
    unproved = ["that it saw only its own cards"] if moves else []
    return {"seat": seat, "name": name, "kind": "bot", "proved": proved, "unproved": unproved}


def _player_verdict(join: Any, counts: Counter[tuple[int, str]]) -> SeatVerdict:
    seat, proved, unproved = join["seat"], [], []
    if moves := counts[seat, "player"]:
        proved.append(count_of(moves, "legal move"))
        unproved.append(f"that this player sent {count_of(moves, 'unsigned move')}")
    if counts[seat, "resigned"]:
        unproved.append("that this player resigned")
    if join["entropy"]:
        proved.append("the logged entropy is in every shuffle")
        unproved.append("that the entropy is this player's, and came after the commitment")
    else:
        unproved.append("that this player sent no entropy")
    if timeouts := counts[seat, "timeout"]:
        unproved.append(f"that no move came in time, at {count_of(timeouts, 'timeout')}")
    name = join["name"]
    return {"seat": seat, "name": name, "kind": "player", "proved": proved, "unproved": unproved}
