"""The pulse of the web nodes. A gap in it is an outage, and costs nobody a move."""

from typing import NamedTuple

from domain.log.timestamps import Timestamp, timestamp
from service.store import keys
from service.store.database import Database, Script

OUTAGE_MS = 3000

_BEAT = Script("""
local last, now = redis.call('GET', KEYS[1]), tonumber(ARGV[1])
if last and tonumber(last) >= now then return 0 end
local outage = last and now - tonumber(last) >= tonumber(ARGV[2])
if outage then redis.call('ZADD', KEYS[2], ARGV[1], last .. ':' .. ARGV[1]) end
redis.call('SET', KEYS[1], ARGV[1])
return outage and 1 or 0
""")
_READ = Script(
    "return {redis.call('GET', KEYS[1]) or '0', redis.call('ZRANGE', KEYS[2], -1000, -1)}"
)
_CALL = Script("return redis.call('PUBLISH', ARGV[1], '')")


class Uptime(NamedTuple):
    pulse: int  # when a web node last reached the store; all outages before that are known
    outages: list[tuple[Timestamp, Timestamp]]


def probe(db: Database) -> None:
    """Raise `Unavailable` unless every partition would take a move now. Nothing is written.

    Redis refuses COPY whenever it would refuse an append: when it is out of memory or disk, is a
    replica, or is migrating the slot.
    """
    db.batch([("COPY", *keys.probe(part)) for part in keys.PARTITIONS])


def beat(db: Database, now: int) -> bool:
    """Say that a web node is up. True if that ends an outage."""
    return bool(db.run(_BEAT, [keys.PULSE, keys.OUTAGES], [now, OUTAGE_MS]))


def read(db: Database) -> Uptime:
    pulse, outages = db.run(_READ, [keys.PULSE, keys.OUTAGES], [])
    spans = (outage.split(b":") for outage in outages)
    return Uptime(
        int(pulse), [(timestamp(int(since)), timestamp(int(until))) for since, until in spans]
    )


def call_for_pulse(db: Database) -> None:
    db.run(_CALL, [keys.PULSE], [keys.PULSE_CHANNEL])
