"""Which finished logs have passed their audit, so that each is audited only once."""

from contextlib import suppress

from service.errors import StoreUnavailable
from service.storage.game_log import GameLog
from service.storage.redis import keys
from service.storage.redis.connection import Database

_KEPT_SECONDS = 25 * 3600


class AuditRepository:
    """A pass is noted by the digest of the whole log, so one that changes is audited again.

    The archive keeps the note with the game. Until the game moves, Redis keeps it for a day.
    """

    def __init__(self, db: Database) -> None:
        self._db = db

    def has_passed(self, log: GameLog) -> bool:
        log.audited = log.audited or self._db.call("GET", keys.audited(log.table.id))
        return log.audited == log.digest()

    def note_pass(self, log: GameLog) -> None:
        log.audited = log.digest()
        with suppress(StoreUnavailable):  # a store that is full must still give replays
            self._db.call("SET", keys.audited(log.table.id), log.audited, "EX", _KEPT_SECONDS)
