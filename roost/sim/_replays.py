"""A finished game's positions, the moves that were made in them, and its true states."""

import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from domain.analysis.report import analyse
from domain.analysis.shapes import Analysis
from domain.log.chain import Event
from domain.table.state import Table, begin, evolve
from domain.table.views import redact_event, snapshot
from roost.bots.name_clashes import describe_name_clash
from roost.bots.position import LazyPosition, Move, Position
from roost.sim._states import State, seeded, state_of

if TYPE_CHECKING:
    from roost.evidence.verifier.files.sources import Source


class Decision(NamedTuple):
    """A move, and the position in which it was made. `seq` is that position's.

    `move` is as `legal` lists it. `by` is `player`, `bot`, or `timeout` if the clock played it.
    """

    seq: int
    seat: int
    position: Position
    move: Move
    by: str


class Replay:
    """A finished game, from `open_replay`. `names` are its seats', and `last_seq` ends its log."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self._tables = list(accumulate(events[1:], evolve, initial=begin(events[0])))
        last = self._tables[-1]
        self.id, self.game = last.id, last.game.name
        self.result, self.last_seq = last.result, last.seq
        self.names = [seat.name for seat in last.seats]

    def decisions(self, seat: int | None = None, *, seed: int | None = None) -> Iterator[Decision]:
        """Yield the moves of one seat, or of all. Those made for a seat that left are skipped."""
        self._check_seat(seat)
        for table, event in zip(self._tables, self._events[1:], strict=False):
            data = event["data"]
            if (
                event["type"] == "moved"
                and data["by"] != "absence"
                and seat in (None, data["seat"])
            ):
                move = dict(table.game.without_optional_fields(data["move"]))
                position = self.position(table.seq, data["seat"], seed=seed)
                yield Decision(table.seq, data["seat"], position, move, data["by"])

    def position(self, seq: int, seat: int, *, seed: int | None = None) -> Position:
        """What a seat knew just after event `seq`. `seed` fixes the position's `random`."""
        self._check_seat(seat)
        table = self._table(seq)
        seen = deepcopy(dict(snapshot(table, seat, table.at)))
        return LazyPosition.of(seen, partial(self._events_seen, table, seat), seeded(seed))

    def state(self, seq: int, *, seed: int | None = None) -> State:
        """The true state after event `seq`, or if cards were still to be dealt, after those.

        Its piles are in their true order. `seed` fixes any later shuffle.
        """
        table = self._table(seq)
        while not (table.result or _awaits_a_choice(table)):
            table = self._table(table.seq + 1)
        if table.state is None:
            raise ValueError("this game never started, so it has no state")
        return state_of(table, self._events[: table.seq], seeded(seed))

    def analysis(self) -> Analysis:
        """Estimate the chances after each event, each decision's cost and each draw's luck."""
        return analyse(self._events)

    def _table(self, seq: int) -> Table:
        if seq not in range(1, self.last_seq + 1):
            raise ValueError(f"the log's events are 1 to {self.last_seq}, not {seq!r}")
        return self._tables[seq - 1]

    def _check_seat(self, seat: int | None) -> None:
        if seat is not None and seat not in range(len(self.names)):
            raise ValueError(f"this table's seats are 0 to {len(self.names) - 1}, not {seat!r}")

    def _events_seen(self, table: Table, seat: int) -> list[Any]:
        return deepcopy([redact_event(table.game, e, seat) for e in self._events[: table.seq]])


def open_replay(source: str | PathLike[str] | bytes | Mapping[str, Any]) -> Replay:
    """Read a replay from a path, from its bytes or from its parsed JSON.

    Raise `ValueError` if it is not a replay, or not sound.
    """
    _check_name_clash()
    from roost.evidence.verifier.files.sources import MAX_BYTES, Source

    name = "the replay"
    if isinstance(source, Mapping):
        source = json.dumps(dict(source)).encode()
    elif not isinstance(source, bytes):
        name = str(source)
        with Path(source).open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    hint = "; `open_replays` reads JSON Lines" if name.endswith((".jsonl", ".jsonl.gz")) else ""
    return _replay_in(Source(name, None, source), hint)


def open_replays(path: str | PathLike[str]) -> Iterator[Replay]:
    """Yield the replays in a file of JSON Lines, or under a folder, reading one at a time.

    Evidence and a folder's other files are skipped. A bad replay raises as in `open_replay`.
    """
    _check_name_clash()
    from roost.evidence.verifier.files.replays import replays_in

    Path(path).stat()  # a missing file raises now, and as it does elsewhere in Python
    return map(_replay_in, replays_in(str(path)))


def _check_name_clash() -> None:
    """Call this before importing the verifier.

    It is imported late, so that a bot that reads no replay starts sooner and may have a service.py.
    """
    if clash := describe_name_clash("service"):
        raise ImportError(f"roost.sim cannot read replays: {clash}")


def _replay_in(source: "Source", hint: str = "") -> Replay:
    from roost.evidence.verifier.files.replays import NotSound, sound_log
    from roost.evidence.verifier.files.sources import MAX_BYTES, display_name
    from roost.evidence.verifier.game import NotAReplay, read_replay

    name = display_name(source.name, source.line)
    try:
        return Replay(sound_log(read_replay(source.read(), MAX_BYTES)))
    except NotAReplay as error:
        raise ValueError(f"{name} cannot be read: {error}{hint}") from None
    except NotSound as error:
        raise ValueError(f"{name} is {error}") from None


def _awaits_a_choice(table: Table) -> bool:
    """Whether seats are awaited, and the table is not about to move for one that has left."""
    awaited = table.wait.seats
    return bool(awaited) and all(table.seats[seat].left_at is None for seat in awaited)
