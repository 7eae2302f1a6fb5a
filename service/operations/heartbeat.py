"""The heartbeat of the web nodes. A gap in it is an outage, and players get that time back."""

import logging
import time
from dataclasses import dataclass

from service.errors import StoreUnavailable
from service.storage.clock import Clock
from service.storage.heartbeats import HeartbeatRepository, Uptime
from service.storage.notifications import Notifications
from service.storage.schedule import ScheduleRepository

OUTAGE_MS = 3000
"""A gap between heartbeats that is this long counts as an outage."""

_INTERVAL_SECONDS = 0.5
_REPLY_SECONDS = 0.1
_LONGEST_CLOCK_MS = 8 * 24 * 3600 * 1000

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class Heartbeat:
    heartbeats: HeartbeatRepository
    schedule: ScheduleRepository
    notifications: Notifications
    clock: Clock

    def run(self) -> None:
        """Record heartbeats, twice a second and on request, until the process stops."""
        with self.notifications.heartbeat_requests() as requests:
            while not self.notifications.closed:
                try:
                    self.beat()
                except StoreUnavailable:
                    pass
                except Exception:
                    _log.exception("the heartbeat failed, and no clock runs out until it is back")
                requests.wait(_INTERVAL_SECONDS)

    def beat(self) -> None:
        """Record a heartbeat.

        Probe first: a frozen Redis would later replay queued heartbeats and hide the outage.
        """
        if not self.heartbeats.is_fully_writable():
            return  # this node can serve, but some games take no move, so clocks must stand still
        self.notifications.notice_reconnection()
        now = self.clock.ms()
        if self.heartbeats.record(now, OUTAGE_MS):
            # Waits are extended at their deadlines in any case; this lets players see it at once.
            self.schedule.bring_forward("clocks", now, now + _LONGEST_CLOCK_MS)

    def current_uptime(self) -> Uptime:
        """Ask the web nodes for a heartbeat, wait briefly for it, and return the known outages."""
        now, give_up = self.clock.ms(), time.monotonic() + _REPLY_SECONDS
        self.heartbeats.request_heartbeat()
        while (uptime := self.heartbeats.uptime()).last_heartbeat < now:
            if time.monotonic() > give_up:
                break
            time.sleep(0.003)
        return uptime
