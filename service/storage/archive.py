"""The archive: finished games in SQL. The other repositories ask it for what Redis lacks."""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from domain.table.views import Summary
from service.common.blocking import BlockingCalls
from service.common.circuit_breaker import CircuitBreaker
from service.errors import ArchiveUnavailable
from service.storage import archive_address
from service.storage.archived_log import ArchivedLog
from service.storage.game_search import GameSearch
from service.storage.redis import archive_marks
from service.storage.redis.backfill import backfill
from service.storage.redis.connection import Database
from service.storage.win_counts import WinCountsByLadder

if TYPE_CHECKING:
    from service.storage.sql.session import Session

T = TypeVar("T")

_THREADS = 4
_READ_SECONDS = 2.5
_WRITE_SECONDS = 30
_UPKEEP_SECONDS = 3600
_HANGS = "it does not answer"
_WHY = "it hangs, or a write waits for another writer or for a synchronous standby"


class Archive:
    """Each method raises `ArchiveUnavailable` unless it reaches the archive that the store names.

    A question that Redis's marks can answer does not reach it at all.
    """

    def __init__(self, db: Database, url: str | None) -> None:
        if url:
            archive_address.check(url)
        self._db = db
        self._url = url
        self._calls = BlockingCalls(_THREADS)
        self._breaker = CircuitBreaker(lambda: ArchiveUnavailable(_HANGS))
        self._opening = threading.Lock()
        self._session: Session | None = None

    def log(self, game_id: str) -> ArchivedLog | None:
        moved = archive_marks.may_have_moved(self._db, game_id)
        return self._run(lambda sql, name: sql.log(name, game_id)) if moved else None

    def head(self, game_id: str) -> bytes | None:
        """Return the hash of an archived game's last event, or None if it is not archived."""
        moved = archive_marks.may_have_moved(self._db, game_id)
        return self._run(lambda sql, name: sql.head(name, game_id)) if moved else None

    def rematch_id(self, game_id: str) -> str | None:
        """Return the id of an archived game's rematch, if that is archived too."""
        moved = archive_marks.may_have_moved(self._db, game_id)
        return self._run(lambda sql, name: sql.rematch_id(name, game_id)) if moved else None

    def matching(
        self, search: GameSearch, before: str | None, most: int, needed_from: str
    ) -> list[Summary]:
        """Return the newest matches, unless all are known to be older than the id `needed_from`."""
        if search.status not in (None, "finished") or not self._has_any(needed_from):
            return []
        return self._run(lambda sql, name: sql.matching(name, search, before, most))

    def records(self, player_id: str, without: Sequence[str]) -> WinCountsByLadder:
        """Return a player's records, leaving out the games of these ids."""
        if not self._has_any():
            return {}
        return self._run(lambda sql, name: sql.records(name, player_id, without))

    def ids_after(self, last: str, most: int) -> list[str]:
        if not self._has_any():
            return []
        return self._run(lambda sql, name: sql.ids_after(name, last, most), _WRITE_SECONDS)

    def ladders_after(self, last: str, most: int) -> dict[str, str]:
        """Return the ladder of each of the next listed games, by id. It is empty outside them."""
        return self._run(lambda sql, name: sql.ladders_after(name, last, most), _WRITE_SECONDS)

    def replaced_logs(self, game_id: str) -> list[bytes]:
        """Return the packed logs that another under the same id has replaced."""
        return self._run(lambda sql, name: sql.replaced_logs(name, game_id), _WRITE_SECONDS)

    def newest_id(self) -> str | None:
        return self._run(lambda sql, name: sql.newest_id(name), _WRITE_SECONDS)

    def put(self, game: Summary, log: ArchivedLog, now: int) -> tuple[int, ArchivedLog | None]:
        """Store a game durably. Return when it was first written, and what is then read back."""
        if archive_marks.archive_name(self._db) is None:
            self._adopt()
        written_at = self._run(lambda sql, name: sql.put(name, game, log, now), _WRITE_SECONDS)
        return written_at, self._run(lambda sql, name: sql.log(name, game["id"]), _WRITE_SECONDS)

    def unlist(self, game_ids: Sequence[str]) -> None:
        """Take games out of all lists and records. They can still be loaded by id."""
        if game_ids:
            self._run(lambda sql, name: sql.unlist(name, game_ids), _WRITE_SECONDS)

    def reindex(self, games: Sequence[Summary]) -> None:
        """Write again what lists show of these games. Call `recount` after the last of them."""
        self._run(lambda sql, name: sql.reindex(name, games), _WRITE_SECONDS)

    def recount(self) -> None:
        if self._has_any():
            self._run(lambda sql, name: sql.recount(name), _UPKEEP_SECONDS)

    def migrate(self) -> bool:
        """Bring the tables up to date. Return whether any game has been written to an archive."""
        is_named = archive_marks.archive_name(self._db) is not None
        if not is_named and (not self._url or archive_address.would_create_file(self._url)):
            return False  # the first game to move makes the file, which keeps a first start quick
        self._wait(lambda sql: sql.migrate(may_create=not is_named), _WRITE_SECONDS)
        if not is_named and self._wait(_has_games, _WRITE_SECONDS):
            self._adopt()  # the store was restored from before its first game moved
            return True
        return is_named

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._calls.close()

    def _adopt(self) -> None:
        """Create the archive if need be, and make the store name it."""
        self._wait(lambda sql: sql.migrate(may_create=True), _WRITE_SECONDS)
        name = self._wait(lambda sql: sql.name(), _WRITE_SECONDS)
        backfill(self._db)  # for the games that older nodes finished during an upgrade
        archive_marks.name_archive(self._db, name)

    def _has_any(self, low_id: str = "") -> bool:
        return archive_marks.any_moved_from(self._db, low_id)

    def _run(self, work: Callable[["Session", str], T], seconds: float = _READ_SECONDS) -> T:
        name = archive_marks.archive_name(self._db) or ""
        return self._wait(lambda sql: work(sql, name), seconds)

    def _wait(self, work: Callable[["Session"], T], seconds: float) -> T:
        if not (url := self._url):
            raise ArchiveUnavailable("this node was started without --archive-url")
        try:
            with self._opening:
                session = self._session or self._calls.run(lambda: _open(url), _WRITE_SECONDS)
                self._session = session
            with self._breaker.attempt():
                return self._calls.run(lambda: work(session), seconds)
        except TimeoutError:
            raise ArchiveUnavailable(_HANGS, _WHY if seconds > _READ_SECONDS else None) from None


def _has_games(sql: "Session") -> bool:
    return sql.newest_id(sql.name()) is not None


def _open(url: str) -> "Session":
    """SQLAlchemy is slow to import, so only a process that needs the archive does that."""
    from service.storage.sql.session import Session

    return Session(url)
