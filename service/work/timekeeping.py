"""Clocks: timeouts, expiry, and the outages that extend a wait."""

import logging
import time

from domain.log.timestamps import to_millis
from domain.table.referee import Referee, expiry
from service.store import derived, due, keys, lateness, uptime
from service.store.database import Migrating, Unavailable
from service.store.game_log import GameLog
from service.store.uptime import Uptime
from service.wiring import Service

_BEAT_SECONDS = 0.5
_PULSE_WAIT_SECONDS = 0.1
_LONGEST_CLOCK_MS = 8 * 24 * 3600 * 1000

_log = logging.getLogger("roost")


def keep_pulse(service: Service) -> None:
    """Run by each web process for as long as it serves."""
    with service.hub.listen(keys.PULSE_CHANNEL) as calls:
        while not service.hub.closed:
            try:
                beat(service)
            except Unavailable:
                pass
            except Exception:
                _log.exception("the pulse failed, and no clock runs out until it is back")
            calls.wait(_BEAT_SECONDS)


def beat(service: Service) -> None:
    """Only a store that has just answered is sent a beat.

    One that is frozen would later take in every beat sent meanwhile, and show no gap.
    """
    try:
        uptime.probe(service.db)
    except Migrating:
        return  # the node is fit to serve, but some games take no move, so clocks must stand
    now = service.clock.ms()
    if uptime.beat(service.db, now):
        # Waits are extended at their deadlines in any case; this lets players see it at once.
        due.hasten(service.db, "clocks", now, now + _LONGEST_CLOCK_MS)


def fresh_uptime(service: Service) -> Uptime:
    """Ask the web nodes for a beat: only one after a deadline shows that no outage covers it."""
    now, give_up = service.clock.ms(), time.monotonic() + _PULSE_WAIT_SECONDS
    uptime.call_for_pulse(service.db)
    while (known := uptime.read(service.db)).pulse < now and time.monotonic() < give_up:
        time.sleep(0.003)
    return known


def run_clock(service: Service, log: GameLog, known: Uptime) -> None:
    """Do what the game's clock has made due. If the game moves on meanwhile, nothing is due."""
    table, now, work = log.table, service.clock.now(), due.item("game", log.table.id)
    referee = Referee(table, log.secrets.seed, now)
    for since, until in known.outages:
        referee.excuse_outage(since, until)
    deadline, late_ms = referee.table.deadline, None
    if deadline and deadline <= now:
        if known.pulse < to_millis(deadline):
            is_down = to_millis(now) - known.pulse > uptime.OUTAGE_MS
            again = to_millis(now) + (1000 if is_down else 0)
            service.games.write_derived(table, due.set_due("clocks", work, again, to_millis(now)))
            return
        referee.time_out()
        late_ms = to_millis(now) - to_millis(deadline)
    elif not table.result and now >= expiry(referee.table):
        referee.expire()
    if not referee.events:
        service.games.write_derived(table, derived.schedule_clock(table))
        return
    stored = service.games.append(log, table, referee.events, referee.table, None)
    if stored and late_ms is not None:
        lateness.observe(service.db, late_ms)
