"""Moving a finished game from Redis to the archive. Any step can be cut off and repeated."""

import time
from collections.abc import Callable

from domain.audit.hashes import hash_problems
from domain.table.views import summary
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


class GameMover:
    def __init__(self, db: Database, archive: Archive) -> None:
        self._db = db
        self._archive = archive
        self._compact_at = 0.0

    def move(self, game_id: str, is_ready: Callable[[GameLog], bool]) -> bool:
        """Write the game, read it back, check it, and only then delete it from Redis.

        `is_ready` may refuse the move, or set the log's `audited`. Return False if Redis has no
        such game. The log is read afresh: a cached one could hide damage.
        """
        stream = keys.stream("game", game_id)
        with game_codec.reporting_damage(game_id):
            entries = streams.read_whole(self._db, stream, 1)
            if not entries:
                return False
            log = game_codec.log_of(entries)
        if not (is_ready(log) and log.table.result):
            return True
        game, head = summary(log.table), bytes.fromhex(log.table.hash)
        copy = self._archive.put(game, ArchivedLog(head, log.audited, archived_log.pack(entries)))
        _check_copy(game_id, copy, entries)
        removal = [("DEL", stream), *archive_marks.note_move(game_id), *derived.forget_game(game)]
        streams.write(self._db, stream, head, removal)
        for earlier in filter(None, (game_id, game["rematch_of"])):
            self._forget_rematch(earlier)
        if time.monotonic() > self._compact_at:
            self._compact_at = time.monotonic() + _COMPACTION_SECONDS
            compact_if_bloated(self._db)
        return True

    def _forget_rematch(self, game_id: str) -> None:
        """Once a game and its rematch have both moved, the archive links them."""
        key = keys.rematch(game_id)
        if self._db.call("EXISTS", key) and self._archive.rematch_id(game_id):
            streams.write(self._db, keys.stream("game", game_id), b"", [("DEL", key)])


def _check_copy(game_id: str, copy: ArchivedLog | None, original: list[StreamEntry]) -> None:
    with game_codec.reporting_damage(game_id):
        entries = archived_log.unpack(copy.entries) if copy else []
    if entries != original:
        raise CorruptLog(f"the archive did not give game {game_id} back as it was written")
    log = game_codec.log_of(entries)
    if hash_problems(log.events(0, log.table.seq), log.secrets.seed):
        raise CorruptLog(f"the hash chain of game {game_id} is broken, so it stays in Redis")
