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

    def records(
        self, player_id: str, game_ids: Sequence[str]
    ) -> tuple[WinCountsByLadder, set[str]]:
        """Return a player's records, and those of `game_ids` that they count."""
        if not self._has_any():
            return {}, set()
        return self._run(lambda sql, name: sql.records(name, player_id, game_ids))

    def ids_after(self, last: str, most: int) -> list[str]:
        if not self._has_any():
            return []
        return self._run(lambda sql, name: sql.ids_after(name, last, most), _WRITE_SECONDS)

    def put(self, game: Summary, log: ArchivedLog) -> ArchivedLog | None:
        """Store a game durably. Return what a new transaction then reads back."""
        if archive_marks.archive_name(self._db) is None:
            self._adopt()
        self._run(lambda sql, name: sql.put(name, game, log), _WRITE_SECONDS)
        return self._run(lambda sql, name: sql.log(name, game["id"]), _WRITE_SECONDS)

    def reindex(self, games: Sequence[Summary]) -> None:
        """Write again what lists show of these games. Call `recount` after the last of them."""
        self._run(lambda sql, name: sql.reindex(name, games), _WRITE_SECONDS)

    def recount(self) -> None:
        if self._has_any():
            self._run(lambda sql, name: sql.recount(name), _UPKEEP_SECONDS)

    def prepare(self) -> list[str]:
        """Migrate the archive and compare it with the store. Return lines for the operator."""
        is_named = archive_marks.archive_name(self._db) is not None
        if not is_named and not self._url:
            return ["There is no --archive-url, so nothing is archived: every game stays in Redis."]
        if not is_named and archive_address.would_create_file(self._url or ""):
            return []  # the first game to move makes it, which keeps a first start quick
        try:
            self._wait(lambda sql: sql.migrate(may_create=not is_named), _UPKEEP_SECONDS)
            if not is_named and self._wait(_has_games, _WRITE_SECONDS):
                self._adopt()  # the store was restored from before its first game moved
                is_named = True
            return self._compare_with_store() if is_named else []
        except ArchiveUnavailable as error:
            return [
                f"Warning: the archive is unavailable ({error.cause}); "
                "until it is back, no game moves there and those that have moved get 503."
            ]

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._calls.close()

    def _compare_with_store(self) -> list[str]:
        # After a restore the archive is ahead of the store, and its newer games must be found.
        if newest := self._run(lambda sql, name: sql.newest_id(name), _WRITE_SECONDS):
            archive_marks.raise_all(self._db, newest)
        for game_id in archive_marks.last_moved(self._db):
            if self.head(game_id) is None:
                return [
                    "Warning: the archive is older than the store, and lacks games such as "
                    f"{game_id}; restore a later copy of it."
                ]
        return []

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
            raise ArchiveUnavailable(_HANGS) from None


def _has_games(sql: "Session") -> bool:
    return sql.newest_id(sql.name()) is not None


def _open(url: str) -> "Session":
    """SQLAlchemy is slow to import, so only a process that needs the archive does that."""
    from service.storage.sql.session import Session

    return Session(url, _THREADS)
