"""How each seat played a game: its moves, timeouts, thinking time and faults."""

from collections.abc import Iterable, Sequence
from typing import Any

from domain.ladders.records import SeatFigures
from domain.log.chain import Event
from domain.log.timestamps import to_millis


def seat_figures(events: Iterable[Event], faults: Sequence[int]) -> list[SeatFigures]:
    """Count a game's log by seat. `faults` is the number that each seat reported.

    Thinking time runs from the start of a wait to the seat's move or timeout, less any outage.
    """
    figures = [SeatFigures(moves=0, timeouts=0, thinking_ms=0, faults=count) for count in faults]
    began = 0
    for event in events:
        data: Any = event["data"]
        if event["type"] == "awaited":
            began = to_millis(event["at"])
        elif event["type"] == "extended":
            began += to_millis(data["until"]) - to_millis(data["since"])
        elif event["type"] == "moved" and data["by"] != "absence":
            own = figures[data["seat"]]
            own["timeouts" if data["by"] == "timeout" else "moves"] += 1
            own["thinking_ms"] += to_millis(event["at"]) - began
    return figures
