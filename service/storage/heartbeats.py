"""The heartbeats of the web nodes, and the outages between them."""

from typing import NamedTuple

from domain.log.timestamps import Timestamp, timestamp
from service.storage.redis import keys
from service.storage.redis.connection import Database, Script
from service.storage.redis.failures import SlotMigrating

_RECORD = Script("""
local last, now = redis.call('GET', KEYS[1]), tonumber(ARGV[1])
if last and tonumber(last) >= now then return 0 end
local outage = last and now - tonumber(last) >= tonumber(ARGV[2])
require_right('SET', KEYS[1], ARGV[1])
if outage then redis.call('ZADD', KEYS[2], ARGV[1], last .. ':' .. ARGV[1]) end
redis.call('SET', KEYS[1], ARGV[1])
return outage and 1 or 0
""")
_READ = Script(
    "return {redis.call('GET', KEYS[1]) or '0', redis.call('ZRANGE', KEYS[2], -1000, -1)}"
)
_REQUEST = Script("return redis.call('PUBLISH', ARGV[1], '')")


class Uptime(NamedTuple):
    last_heartbeat: int  # in milliseconds; every outage before it is in `outages`
    outages: list[tuple[Timestamp, Timestamp]]


class HeartbeatRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def is_fully_writable(self) -> bool:
        """Probe the store, writing nothing. Return False while a part of it is being moved.

        Raise `StoreUnavailable` for any other fault. The probe is a COPY of a missing key, which
        Redis refuses whenever it would refuse an append: out of memory or disk, or as a replica.
        """
        try:
            self._db.batch([("COPY", *keys.probe(part)) for part in keys.PARTITIONS])
        except SlotMigrating:
            return False
        return True

    def record(self, now: int, outage_ms: int) -> bool:
        """Record a heartbeat. If the last is `outage_ms` old, record an outage and return True."""
        return bool(self._db.run(_RECORD, [keys.HEARTBEAT, keys.OUTAGES], [now, outage_ms]))

    def uptime(self) -> Uptime:
        last, outages = self._db.run(_READ, [keys.HEARTBEAT, keys.OUTAGES], [])
        spans = (map(int, outage.split(b":")) for outage in outages)
        return Uptime(int(last), [(timestamp(since), timestamp(until)) for since, until in spans])

    def request_heartbeat(self) -> None:
        """Ask the web nodes for a heartbeat now."""
        self._db.run(_REQUEST, [keys.HEARTBEAT], [keys.HEARTBEAT_CHANNEL])
