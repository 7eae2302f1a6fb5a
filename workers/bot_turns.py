"""Playing the house bots' turns."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, overload

from domain.bots import HOUSE_BOTS
from domain.games.interface import Move, Position
from domain.log.chain import Event
from domain.table.referee import Referee
from domain.table.state import Table
from domain.table.views import redact_event, snapshot
from service.games.planner import TaskPlanner, bots_due
from service.games.writer import GameWriter
from service.storage.clock import Clock
from service.storage.game_log import GameLog
from service.storage.games import GameRepository

_SLICE_SECONDS = 0.02
"""One game's share of a job. All the moves that fit in it go into one append."""

_random = Random()  # seeded by the OS, and unrelated to any game's seed
_log = logging.getLogger("roost")


@dataclass(frozen=True)
class BotTurns:
    writer: GameWriter
    planner: TaskPlanner
    games: GameRepository
    clock: Clock

    def play(self, log: GameLog) -> None:
        """Play the moves that are due. If a player moves first, nothing is stored."""
        stored = log.table
        referee = Referee(stored, log.secrets.seed, self.clock.now())
        stop = time.monotonic() + _SLICE_SECONDS
        while self._is_due(referee.table) and (not referee.events or time.monotonic() < stop):
            seat = _random.choice(referee.table.awaited("bot"))
            events = _LazyEvents(log, stored.seq, referee.events, seat)
            move = _choose_move(referee.table, seat, events)
            # Thinking takes time, and none of it may come off the next seat's clock.
            referee.set_clock(self.clock.now())
            referee.move(seat, move)
        if referee.events:
            self.writer.append_for_worker(log, stored, referee)
        else:
            self.games.reschedule(stored, self.planner.bots_or_ending_task(stored))

    def _is_due(self, table: Table) -> bool:
        at = bots_due(table)
        return at is not None and (not table.options["bot_delay_ms"] or at <= self.clock.ms())


def _choose_move(table: Table, seat: int, events: Sequence[Event]) -> Move:
    position = Position(snapshot(table, seat, table.at), events, _random)
    try:
        return HOUSE_BOTS[table.seats[seat].name or ""](position)
    except Exception:
        # House bots never time out, so a failing one would hold its game up for good.
        _log.exception("a house bot failed in game %s, and plays its default move", table.id)
        return table.game.default_move(table.state, seat)


class _LazyEvents(Sequence[Event]):
    """A seat's events, stored and pending. They are redacted only if the bot reads them."""

    def __init__(self, log: GameLog, stored: int, pending: Sequence[Event], seat: int) -> None:
        self._source = log, stored, pending, seat
        self._length = stored + len(pending)
        self._events: list[Event] = []

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Event]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if not self._events:
            log, stored, pending, seat = self._source
            self._events = log.redacted_events(seat, 0, stored)
            self._events += [redact_event(log.table.game, event, seat) for event in pending]
        return self._events[index]
