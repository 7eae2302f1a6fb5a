"""Making the store and the archive agree. After a restore, the archive may be the newer one."""

import logging
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from domain.errors import TooNew
from service.errors import ArchiveUnavailable, CorruptLog, StoreUnavailable
from service.storage.archive import Archive
from service.storage.ladders import LadderRepository
from service.storage.redis import archive_marks
from service.storage.redis.connection import Database

_GAMES_A_PAGE = 1000
_INTERVAL_SECONDS = 10

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class ArchiveCheck:
    db: Database
    archive: Archive
    ladders: LadderRepository

    def at_start(self, *, may_unlist: bool = True) -> list[str]:
        """Migrate the archive and compare it with the store. Return lines for the operator.

        A command that only reads may not unlist games: its store may be a copy of an old backup.
        """
        try:
            if not self._find_newer_games():
                return []
            return [*(self._unlist_lost_games() if may_unlist else ()), *self._missing_games()]
        except ArchiveUnavailable as error:
            return [
                f"Warning: the archive is unavailable ({error.reason}); "
                "until it is back, no game moves there and those that have moved get 503."
            ]

    def repeat_forever(self) -> None:
        """Do the same from time to time, in case a store was down or is restored meanwhile.

        That also leaves few games for the next start to look at.
        """
        while True:
            time.sleep(_INTERVAL_SECONDS)
            try:
                for line in self._unlist_lost_games() if self._find_newer_games() else ():
                    _log.warning("%s", line)
            except StoreUnavailable:
                pass  # the work that needs the store reports that
            except Exception:
                _log.exception("the archive could not be compared with the store")

    def _find_newer_games(self) -> bool:
        """Migrate the archive, and let the store find all its games. Say whether it has any."""
        newest = self.archive.newest_id() if self.archive.migrate() else None
        if newest:
            archive_marks.raise_all(self.db, newest)
        return bool(newest or archive_marks.last_moved(self.db))

    def _unlist_lost_games(self) -> list[str]:
        """Unlist the games that their ladders have lost.

        The store keeps the id at which this stopped. A restore takes that id back too, to below
        that of every game which was paired after the backup.
        """
        last, lines = archive_marks.last_checked(self.db), list[str]()
        while page := self.archive.ladders_after(last, _GAMES_A_PAGE):
            for ladder_id, lost in self._lost_games(page).items():
                self.archive.unlist(lost)
                lines += (
                    f"Ladder {ladder_id} has lost game {game_id}, as after a restore. "
                    "It counts nowhere, and is found by its id alone."
                    for game_id in lost
                )
            archive_marks.note_checked(self.db, last := max(page))
        return lines

    def _lost_games(self, ladder_of: dict[str, str]) -> dict[str, list[str]]:
        """Return those of these games that their ladders have lost, by ladder."""
        by_ladder, lost = defaultdict[str, list[str]](list), {}
        for game_id, ladder_id in ladder_of.items():
            by_ladder[ladder_id].append(game_id)
        for ladder_id, game_ids in by_ladder.items():
            with suppress(CorruptLog, TooNew):  # `roost rebuild` names such a ladder
                log = self.ladders.load(ladder_id)
                if log and (some := list(filter(log.ladder.has_lost, game_ids))):
                    lost[ladder_id] = some
        return lost

    def _missing_games(self) -> list[str]:
        for game_id in archive_marks.last_moved(self.db):
            if self.archive.head(game_id) is None:
                return [
                    "Warning: the archive is older than the store, and lacks games such as "
                    f"{game_id}; restore a later copy of it."
                ]
        return []
