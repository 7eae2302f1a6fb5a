"""Moving a finished game from Redis to the archive. Any step can be cut off and repeated."""

import time
from typing import NamedTuple

from domain.table.views import Summary, summary
from roost.evidence.verifier.log.hashes import hash_problems
from service.errors import CorruptLog
from service.storage import archived_log
from service.storage.archive import Archive
from service.storage.archived_log import ArchivedLog
from service.storage.game_log import GameLog
from service.storage.redis import archive_marks, derived, game_codec, keys, streams
from service.storage.redis.compaction import compact_if_bloated
from service.storage.redis.connection import Database
from service.storage.redis.streams import StreamEntry

_COMPACTION_SECONDS = 10


class StoredGame(NamedTuple):
    """A game's stream as Redis has it, and its log."""

    entries: list[StreamEntry]
    log: GameLog


class GameMover:
    def __init__(self, db: Database, archive: Archive) -> None:
        self._db = db
        self._archive = archive
        self._compact_at = 0.0

    def read(self, game_id: str) -> StoredGame | None:
        """Read a game from Redis afresh, because a cached log could hide damage."""
        with game_codec.reporting_damage(game_id):
            entries = streams.read_whole(self._db, keys.stream("game", game_id), 1)
            return StoredGame(entries, game_codec.log_of(entries)) if entries else None

    def move(self, stored: StoredGame, now: int, overlap_ms: int) -> int | None:
        """Write a finished game, read it back, check it, and only then delete it from Redis.

        It stays in Redis until the archive has had it for `overlap_ms`. Return the time at which
        to call again for that, or None once it has left. A game that the archive has lost
        meanwhile is written again, and its wait starts again.
        """
        entries, log = stored
        game, head = summary(log.table), bytes.fromhex(log.table.hash)
        packed = ArchivedLog(head, log.audited, archived_log.pack(entries))
        written_at, copy = self._archive.put(game, packed, now)
        _check_copy(game["id"], copy, entries)
        if overlap_ms and written_at + overlap_ms > now:
            return written_at + overlap_ms
        self._delete(game, head)
        return None

    def _delete(self, game: Summary, head: bytes) -> None:
        game_id = game["id"]
        stream = keys.stream("game", game_id)
        removal = [("DEL", stream), *archive_marks.note_move(game_id), *derived.forget_game(game)]
        streams.write(self._db, stream, head, removal)
        for earlier in filter(None, (game_id, game["rematch_of"])):
            self._forget_rematch(earlier)
        if time.monotonic() > self._compact_at:
            self._compact_at = time.monotonic() + _COMPACTION_SECONDS
            compact_if_bloated(self._db)

    def _forget_rematch(self, game_id: str) -> None:
        """Once a game and its rematch have both moved, the archive links them."""
        key = keys.rematch(game_id)
        rematch_id = self._db.call("EXISTS", key) and self._archive.rematch_id(game_id)
        if rematch_id and not self._db.call("EXISTS", keys.stream("game", rematch_id)):
            streams.write(self._db, keys.stream("game", game_id), b"", [("DEL", key)])


def _check_copy(game_id: str, copy: ArchivedLog | None, original: list[StreamEntry]) -> None:
    with game_codec.reporting_damage(game_id):
        entries = archived_log.unpack(copy.entries) if copy else []
    if entries != original:
        raise CorruptLog(f"the archive did not give game {game_id} back as it was written")
    log = game_codec.log_of(entries)
    if hash_problems(log.events(0, log.table.seq), log.secrets.seed):
        raise CorruptLog(f"the hash chain of game {game_id} is broken, so it stays in Redis")
