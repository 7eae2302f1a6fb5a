"""What is handed in to hosted ladders, and which runner is playing it."""

import zlib
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypedDict

import orjson

from domain.log.timestamps import Timestamp
from domain.names import player_id
from service.common.offload import in_thread
from service.common.usage import note_stored
from service.storage.redis import keys
from service.storage.redis.connection import Arg, Database, Script

_REVISION = "revision"

# After the first three, the arguments are fields of the second hash and their values.
_SAVE = Script("""
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
redis.call('HINCRBY', KEYS[1], 'revision', 1)
for i = 4, #ARGV, 2 do
  if ARGV[i + 1] == '' then redis.call('HDEL', KEYS[2], ARGV[i])
  else redis.call('HSET', KEYS[2], ARGV[i], ARGV[i + 1]) end
end
return 1
""")

_HOLD = Script("""
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
if ARGV[2] == '0' then redis.call('DEL', KEYS[1])
else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
return holder and 1 or 2
""")


class Submission(TypedDict):
    """One version of an entrant's bot. `digest` is the SHA-256 of its zip.

    It is `waiting` until the host's runner has played its trial game, whose outcome `trial` tells.
    One that is still waiting after three later ones is `skipped`. Old ones lose their files.
    """

    id: str
    name: str
    version: str
    digest: str
    submitted_at: Timestamp
    by: Literal["author", "host"]
    status: Literal["waiting", "passed", "failed", "skipped"]
    trial: str | None
    has_files: bool


class Shelf(NamedTuple):
    """One entrant's submissions, oldest first. `author` is the player who last handed one in."""

    name: str
    author: str | None
    submissions: list[Submission]
    stored: bytes = b""


class SubmissionRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def shelf(self, ladder_id: str, name: str) -> Shelf | None:
        stored = self._db.call("HGET", keys.submissions(ladder_id), player_id(name))
        return _shelf(stored) if stored else None

    def shelves(self, ladder_id: str) -> list[Shelf]:
        found = self._db.call("HGETALL", keys.submissions(ladder_id))
        pairs = zip(found[::2], found[1::2], strict=True)
        shelves = (_shelf(stored) for field, stored in pairs if field.decode() != _REVISION)
        return sorted(shelves, key=lambda shelf: shelf.name)

    def authors(self, ladder_id: str) -> dict[str, str]:
        """Return the player who hands in for each entrant, if one has."""
        return {shelf.name: shelf.author for shelf in self.shelves(ladder_id) if shelf.author}

    def revision(self, ladder_id: str) -> int:
        """Return a number that changes with each hand-in and each trial."""
        return int(self._db.call("HGET", keys.submissions(ladder_id), _REVISION) or 0)

    def save(self, ladder_id: str, shelf: Shelf, zips: Mapping[str, bytes]) -> bool:
        """Store a shelf and new zips, by id. Return False if it has changed since it was read."""
        files: dict[str, bytes] = {}
        for old in _shelf(shelf.stored).submissions if shelf.stored else ():
            is_kept = any(it["id"] == old["id"] and it["has_files"] for it in shelf.submissions)
            if old["has_files"] and not is_kept:
                files |= {old["id"]: b"", f"{old['id']}:errors": b""}
        files |= in_thread(lambda: {name: zlib.compress(it, 1) for name, it in zips.items()})
        args: list[Arg] = [player_id(shelf.name), shelf.stored, orjson.dumps(shelf[:3])]
        args += [part for pair in files.items() for part in pair]
        both = [keys.submissions(ladder_id), keys.submission_files(ladder_id)]
        if is_saved := bool(self._db.run(_SAVE, both, args)):
            note_stored(sum(map(len, files.values())))
        return is_saved

    def zip_of(self, ladder_id: str, submission_id: str) -> bytes | None:
        stored = self._db.call("HGET", keys.submission_files(ladder_id), submission_id)
        return in_thread(lambda: zlib.decompress(stored)) if stored else None

    def errors(self, ladder_id: str, submission_id: str) -> str:
        stored = self._db.call("HGET", keys.submission_files(ladder_id), f"{submission_id}:errors")
        return str(stored.decode()) if stored else ""

    def set_errors(self, ladder_id: str, submission_id: str, text: str) -> None:
        self._db.call("HSET", keys.submission_files(ladder_id), f"{submission_id}:errors", text)

    def hold(self, ladder_id: str, runner: str, millis: int) -> Literal["refused", "kept", "new"]:
        """Make this the ladder's one runner for so long. With 0, it gives the ladder up."""
        outcome: int = self._db.run(_HOLD, [keys.runner(ladder_id)], [runner, millis])
        return "refused" if not outcome else "kept" if outcome == 1 else "new"

    def has_runner(self, ladder_id: str) -> bool:
        return bool(self._db.call("EXISTS", keys.runner(ladder_id)))


def _shelf(stored: bytes) -> Shelf:
    name, author, submissions = orjson.loads(stored)
    return Shelf(name, author, submissions, stored)
