"""Watches a player's snapshots: records their views, and warns of a lost key or a fast clock."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from roost.client._connection import Connection
from roost.client._own_clock import Stopwatch, TimeSince, fetch_early_timeouts
from roost.client._recent import Recent
from roost.client._records import GameRecords, is_readable
from roost.evidence.protocol.answers import Answer
from roost.evidence.protocol.record_lines import Shown, shown_in
from roost.evidence.protocol.seat_keys import bound_key

_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


@dataclass
class _Seat:
    had_key: bool
    shown: Shown | None = None
    time_since: TimeSince | None = None


class SeatWatch:
    """Looks at each snapshot as it arrives, before the program can change it."""

    def __init__(
        self, connection: Connection, records: GameRecords, warn: Callable[[str], None]
    ) -> None:
        self._connection, self._records, self._warn = connection, records, warn
        self._seats = Recent[tuple[str, int | None], _Seat]()  # by game and seat

    def note_snapshot(self, snapshot: Mapping[str, Any]) -> None:
        if snapshot.get("you") is None and not snapshot.get("legal"):
            return
        # A server that sends nonsense must not make one check skip the others.
        for check in (self._record_view, self._check_key, self._check_time):
            with suppress(*_MALFORMED):
                check(self._seat_of(snapshot), snapshot)
        if snapshot.get("result"):
            self.forget(snapshot["id"], snapshot["you"])

    def forget(self, game_id: str, seat: int | None) -> None:
        self._seats.pop((game_id, seat), None)

    def note_own_event(self, answer: Answer, event: Answer, stopwatch: Stopwatch) -> None:
        """Note the event that a request caused. `stopwatch` was started before it was sent."""
        if answer["you"] is not None and not answer["result"]:
            seat = self._seat_of(answer)
            seat.time_since = TimeSince(event, stopwatch)
            if event["type"] == "joined":
                seat.had_key = bool(bound_key(event["data"]["entropy"]))

    def _seat_of(self, snapshot: Mapping[str, Any]) -> _Seat:
        place = snapshot["id"], snapshot.get("you")
        if not (seat := self._seats.get(place)):
            had_key = bool(snapshot.get("seat_key")) or self._records.has_signed_move(*place)
            seat = self._seats.keep(place, _Seat(had_key))
        return seat

    def _record_view(self, seat: _Seat, snapshot: Mapping[str, Any]) -> None:
        shown = None
        with suppress(*_MALFORMED):
            if not (snapshot.get("legal") or snapshot["you"] in snapshot["awaiting"]):
                return
            shown = shown_in(snapshot)
        if shown is None or not is_readable(shown):
            self._warn(f"A snapshot of game {snapshot['id']} is malformed. Your record notes it.")
            # No log has this event, so a verifier gives a caution.
            shown = shown_in({"id": snapshot["id"], "seq": 1, "hash": "0" * 64, "step": 0})
        if shown != seat.shown:
            seat.shown = shown
            self._records.add_observation(shown["game"], "shown", shown)

    def _check_key(self, seat: _Seat, snapshot: Mapping[str, Any]) -> None:
        if seat.had_key and snapshot["view"] and not snapshot.get("seat_key"):
            self._warn(
                f"Your seat in game {snapshot['id']} had a key, and the server now says that it "
                "has none. Your moves go unsigned from here, so keep your record of the game."
            )

    def _check_time(self, seat: _Seat, snapshot: Mapping[str, Any]) -> None:
        if seat.time_since and (span := seat.time_since.doubtful_span(snapshot)):
            game_id, seconds = span["game"], snapshot["options"]["move_seconds"]
            self._records.add_observation(game_id, "timed", span)
            if seqs := fetch_early_timeouts(self._connection, span, seconds):
                self._warn(
                    f"In game {game_id} the clock moved for you too soon: your timeouts take "
                    f"{len(seqs) * seconds} s, but only {span['ms'] / 1000:.1f} s passed on this "
                    "machine. Your record of the game notes it."
                )
