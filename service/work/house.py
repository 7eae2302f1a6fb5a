"""The house bots' turns."""

import logging
import time
from random import Random

from domain.bots import HOUSE_BOTS
from domain.games.interface import Position
from domain.table.referee import Referee
from domain.table.state import Table
from domain.table.views import snapshot
from service.store import derived
from service.store.game_log import GameLog, SeenEvents
from service.wiring import Service

_SLICE_SECONDS = 0.02
"""One game's share of a job. All the moves that fit in it go into one append."""

_random = Random()  # seeded by the OS, and unrelated to any game's seed
_log = logging.getLogger("roost")


def play_bots(service: Service, log: GameLog) -> None:
    """Play the moves that are due. If a player moves meanwhile, their append reschedules them."""
    stored = table = log.table
    referee = Referee(stored, log.secrets.seed, service.clock.now())
    stop = time.monotonic() + _SLICE_SECONDS
    while _is_due(service, table) and (table is stored or time.monotonic() < stop):
        seat = _random.choice(table.awaited("bot"))
        events = SeenEvents(log, stored.seq, referee.events, seat)
        position = Position(snapshot(table, seat, table.at), events, _random)
        try:
            move = HOUSE_BOTS[table.seats[seat].name or ""](position)
        except Exception:
            # House bots never time out, so a failing one would hold its game up for good.
            _log.exception("a house bot failed in game %s, and plays its default move", table.id)
            move = table.game.default_move(table.state, seat)
        # Thinking takes time, and none of it may come off the next seat's clock.
        referee.set_clock(service.clock.now())
        referee.move(seat, move)
        table = referee.table
    if referee.events:
        service.games.append(log, stored, referee.events, table, None)
    else:
        service.games.write_derived(stored, derived.schedule_bots(stored))


def _is_due(service: Service, table: Table) -> bool:
    at = derived.bots_due(table)
    return at is not None and (not table.options["bot_delay_ms"] or at <= service.clock.ms())
