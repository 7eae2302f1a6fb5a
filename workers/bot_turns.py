"""Playing the house bots' turns."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, overload

from domain.bots import HOUSE_BOTS, search
from domain.bots.names import bot_called
from domain.games.interface import Bot, Move, Position
from domain.log.chain import Event
from domain.table.referee import Referee
from domain.table.state import Table
from domain.table.views import redact_event, snapshot
from service.games.planner import bots_due, bots_or_ending_task, plan
from service.storage.clock import Clock
from service.storage.game_log import GameLog
from service.storage.games import GameChange, GameRepository
from workers.move_times import move_seconds

_SLICE_SECONDS = 0.02
"""One game's share of a job. All the moves that fit in it go into one append."""

_SEARCH_MARGIN_SECONDS = 0.003  # for the playout that is under way when the time is up

_random = Random()  # seeded by the OS, and unrelated to any game's seed
_log = logging.getLogger("roost")


@dataclass(frozen=True)
class BotTurns:
    games: GameRepository
    clock: Clock

    def play(self, logs: Sequence[GameLog]) -> None:
        """Play the moves that are due. Where a player moves first, nothing is stored.

        Quick moves are stored together, but without delay, because the next player's clock has
        already started.
        """
        changes: list[GameChange] = []
        began = time.monotonic()
        for log in logs:
            if change := self._play_in(log):
                changes.append(change)
            if time.monotonic() - began >= _SLICE_SECONDS or log is logs[-1]:
                self.games.append(changes, plan)
                changes, began = [], time.monotonic()

    def _play_in(self, log: GameLog) -> GameChange | None:
        stored = log.table
        referee = Referee(stored, log.secrets.seed, self.clock.now())
        stop = time.monotonic() + _SLICE_SECONDS
        while self._is_due(referee.table) and (not referee.events or time.monotonic() < stop):
            seat = _random.choice(referee.table.awaited("bot"))
            events = SeatEvents(log, stored.seq, referee.events, seat)
            move = _choose_in_fixed_time(referee.table, seat, events)
            # Thinking takes time, and none of it may come off the next seat's clock.
            referee.set_clock(self.clock.now())
            referee.move(seat, move)
        if referee.events:
            return GameChange(log, stored, referee.events, referee.table)
        self.games.reschedule(stored, bots_or_ending_task(stored))
        return None

    def _is_due(self, table: Table) -> bool:
        at = bots_due(table)
        return at is not None and (not table.options["bot_delay_ms"] or at <= self.clock.ms())


def _choose_in_fixed_time(table: Table, seat: int, events: Sequence[Event]) -> Move:
    """Choose a move in a fixed processor time, so that when it is logged tells nothing of the hand.

    Spare time is spent and not slept: on a busy machine, a sleeper would be seen to wake sooner.
    """
    began, seconds = time.thread_time(), move_seconds(table, seat)
    bot: Bot = _named_bot
    if table.seats[seat].name == "search":
        thinking = seconds - _SEARCH_MARGIN_SECONDS
        bot = partial(search, used=lambda: (time.thread_time() - began) / thinking)
    move = _choose_move(bot, table, seat, events)
    while time.thread_time() - began < seconds:
        pass
    return move


def _named_bot(position: Position) -> Move:
    own = position.snapshot["seats"][position.snapshot["you"]]
    return HOUSE_BOTS[bot_called(own["name"])](position)


def _choose_move(bot: Bot, table: Table, seat: int, events: Sequence[Event]) -> Move:
    position = Position(snapshot(table, seat, table.at), events, _random)
    try:
        return bot(position)
    except Exception:
        # House bots never time out, so a failing one would hold its game up for good.
        _log.exception("a house bot failed in game %s, and plays its default move", table.id)
        return table.game.default_move(table.state, seat)


class SeatEvents(Sequence[Event]):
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
