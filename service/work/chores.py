"""What is done for each kind of due work. A job that is lost, late or repeated does no harm."""

import logging
from collections.abc import Sequence

from service.ladders import running
from service.store import due
from service.store.database import Unavailable
from service.store.due import Queue
from service.store.uptime import Uptime
from service.wiring import Service
from service.work import house, timekeeping

_RETRY_FAILURE_MS = 60_000

_log = logging.getLogger("roost")


def do(service: Service, queue: Queue, items: Sequence[str]) -> None:
    """Do what is due now for each item. One that fails is put off, and holds up no other."""
    uptime = timekeeping.fresh_uptime(service) if queue == "clocks" else None
    for item in items:
        try:
            _do_one(service, queue, item, uptime)
        except Unavailable:
            raise
        except Exception:
            _log.exception("%s failed in the %s queue, and is put off for a minute", item, queue)
            due.put_off(service.db, queue, item, service.clock.ms() + _RETRY_FAILURE_MS)


def _do_one(service: Service, queue: Queue, item: str, uptime: Uptime | None) -> None:
    kind, _, some_id = item.partition(":")
    if kind == "ladder":
        running.pair(service, some_id)
    elif (log := service.games.load(some_id)) is None:
        due.forget(service.db, queue, item)
    elif kind == "disputes":
        running.void_game(service, log.table)
    elif uptime:
        timekeeping.run_clock(service, log, uptime)
    else:
        if not (log.table.result and log.table.created["ladder"]):
            house.play_bots(service, log)
        running.record_game(service, log.table)
