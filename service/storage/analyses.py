"""Finished games' analyses, and who is working on them. All of it can be lost and made again."""

import hashlib
import zlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import orjson

from domain.analysis.chances import evaluator_of
from domain.analysis.shapes import Analysis
from domain.table.state import Table
from service.storage.capacity import Capacity
from service.storage.redis import due_sets, keys
from service.storage.redis.connection import Database, Script
from service.storage.tasks import AnalysisRequest

_MOST_BYTES = 16_000_000
_MOST_OF_THE_STORE = 0.05
_KEPT_SECONDS = 24 * 3600
_WANTED_SECONDS = 10
_CLAIM_SECONDS = 15
_FAILURE_SECONDS = 600
_FAILED = b"failed"

_REQUEST = Script("""
redis.call('SET', KEYS[2], '', 'EX', ARGV[4])
local added = redis.call('ZADD', KEYS[1], 'NX', ARGV[1], ARGV[2])
redis.pcall('PUBLISH', ARGV[3], '')
return added
""")

# The field `bytes` adds up the sizes. Without it, or past the limit, the hash begins again.
_KEEP = Script("""
require_right('EXPIRE', KEYS[1], ARGV[4])
local bytes = tonumber(redis.call('HGET', KEYS[1], 'bytes') or ARGV[3]) + #ARGV[2]
local is_new = bytes > tonumber(ARGV[3])
if is_new then redis.call('DEL', KEYS[1]) end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2], 'bytes', is_new and #ARGV[2] or bytes)
if is_new then redis.call('EXPIRE', KEYS[1], ARGV[4]) end
""")

_RELEASE = Script("""
redis.call('DEL', KEYS[1])
redis.pcall('PUBLISH', ARGV[1], '')
""")


class AnalysisRepository:
    """Each partition keeps its analyses in one hash, which is emptied when full or a day old.

    An analysis is named by its log's last hash, the release and the weights, so none is stale.
    """

    def __init__(self, db: Database, capacity: Capacity) -> None:
        self._db = db
        self._capacity = capacity

    def find(self, table: Table) -> bytes | None:
        """Return the JSON of a finished game's analysis, if it is kept."""
        packed = self._db.call("HGET", keys.analyses(table.id), _name(table))
        return zlib.decompress(packed) if packed else None

    def keep(self, table: Table, analysis: Analysis) -> None:
        packed = zlib.compress(orjson.dumps(analysis, option=orjson.OPT_APPEND_NEWLINE))
        room = int(self._capacity.memory().limit * _MOST_OF_THE_STORE) or _MOST_BYTES
        limits = min(room, _MOST_BYTES) // len(keys.PARTITIONS), _KEPT_SECONDS
        self._db.run(_KEEP, [keys.analyses(table.id)], [_name(table), packed, *limits])

    def request(self, request: AnalysisRequest, now: int) -> bool:
        """Put a request on the schedule, or renew it. Return False if it was there already."""
        task = request.task
        changed = [due_sets.key_of(task), keys.analysis_wanted(request.game_id)]
        arguments = now, task.name, keys.due_channel(task.queue), _WANTED_SECONDS
        return bool(self._db.run(_REQUEST, changed, arguments))

    def is_wanted(self, game_id: str) -> bool:
        """Say whether anyone has asked in the last few seconds. A caller who waits asks again."""
        return self._db.call("GET", keys.analysis_wanted(game_id)) is not None

    def claim(self, game_id: str) -> bool:
        """Take the work on a game for a few seconds, unless a worker has it or has failed at it."""
        return bool(self._db.call("SET", keys.analysing(game_id), "", "NX", "EX", _CLAIM_SECONDS))

    def release(self, game_id: str) -> None:
        """End a claim, and wake the requests that wait for the game's analysis."""
        self._db.run(_RELEASE, [keys.analysing(game_id)], [keys.analysis_channel(game_id)])

    def note_failure(self, game_id: str) -> None:
        """Keep workers from a game for some minutes, and wake the requests that wait for it."""
        self._db.call("SET", keys.analysing(game_id), _FAILED, "EX", _FAILURE_SECONDS)
        self._db.servers()[0].call("PUBLISH", keys.analysis_channel(game_id), "")

    def has_failed(self, game_id: str) -> bool:
        return bool(self._db.call("GET", keys.analysing(game_id)) == _FAILED)


def _name(table: Table) -> str:
    return table.hash[:32] + _digest_of_evaluator(evaluator_of(table.game).weights)


@cache
def _digest_of_evaluator(weights: str) -> str:
    content = (files("domain.analysis") / "weights" / weights).read_bytes()
    return hashlib.sha256(version("roost").encode() + content).hexdigest()[:16]
