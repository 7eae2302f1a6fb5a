"""Notices timeouts that come sooner than this machine's own clock allows.

See docs/spec/evidence.md.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from roost.client._connection import Connection
from roost.client._errors import Refused, Unreachable
from roost.client._requests import game_path
from roost.evidence.protocol.record_lines import Timed, early_timeouts, head_of, is_too_fast

_CLOCKS: list[Callable[[], float]] = [time.monotonic, time.time]
if (_WITH_SLEEP := getattr(time, "CLOCK_BOOTTIME", None)) is not None:
    _CLOCKS.append(partial(time.clock_gettime, _WITH_SLEEP))
_TIMEOUTS_TO_LEAVE = 3


class Stopwatch:
    """Measures time by whichever clock has advanced most, so that it never reads too little.

    The monotonic clock stops while a laptop sleeps, and the wall clock can be set back.
    """

    def __init__(self) -> None:
        self._starts = [(clock, clock()) for clock in _CLOCKS]

    def ms(self) -> int:
        return round(1000 * max(clock() - start for clock, start in self._starts))


class TimeSince:
    """The time since one of the player's own events.

    The stopwatch was started before the request that caused the event. So a slow answer, a retry or
    an outage can only make the time longer.
    """

    def __init__(self, event: Mapping[str, Any], stopwatch: Stopwatch) -> None:
        self._since, self._at, self._stopwatch = head_of(event), event["at"], stopwatch
        self._doubted_seq: int = event["seq"]

    def doubtful_span(self, snapshot: Mapping[str, Any]) -> Timed | None:
        """Return the span up to a snapshot, if the server claims more time than has passed."""
        move_seconds = snapshot["options"]["move_seconds"]
        if snapshot["seq"] <= self._doubted_seq or not move_seconds:
            return None
        # An answer's events are signed, and its `now` is not.
        now = snapshot["events"][0]["at"] if snapshot.get("events") else snapshot["now"]
        claimed = (datetime.fromisoformat(now) - datetime.fromisoformat(self._at)).total_seconds()
        seat, ms = snapshot["you"], self._stopwatch.ms()
        if snapshot["result"] and seat in snapshot["left"] and "events" not in snapshot:
            claimed = max(claimed, _TIMEOUTS_TO_LEAVE * move_seconds)
        if not is_too_fast(claimed * 1000, ms):
            return None
        self._doubted_seq, until = snapshot["seq"], head_of(snapshot)
        return Timed(game=snapshot["id"], seat=seat, since=self._since, until=until, ms=ms)


def fetch_early_timeouts(connection: Connection, span: Timed, move_seconds: int) -> list[int]:
    """Read a span's events, and return the seqs of the timeouts that cannot have been due."""
    path, after = game_path(span["game"], "/events"), span["since"]["seq"] - 1
    with suppress(Refused, Unreachable):
        events = list(connection.pages(path, "events", "after", after=after, limit=1000))
        heads = list(map(head_of, events))
        if span["since"] in heads and span["until"] in heads:  # or else the log has gone back
            return early_timeouts(span, events, move_seconds)
    return []
