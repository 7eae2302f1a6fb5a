"""Summaries of long ladders' logs, so that a process need only fold the newest records.

A summary is derived, and is ignored unless it is intact and was made by this very code. It names
the hash of its last record, which each load compares with the log's.
"""

import hashlib
import io
import pickle
import zlib
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from domain.ladders.entries import Entrant, LadderGame, Row
from domain.ladders.state import Ladder, Playing
from roost.evidence.protocol.merkle import MerkleTree
from roost.evidence.standings.ratings import Ratings, Skill
from roost.evidence.standings.scores import Scores
from roost.evidence.standings.tally import Tally, Totals
from service.errors import StoreUnavailable
from service.storage.ladder_log import GAMES_KEPT, LadderLog
from service.storage.redis import keys
from service.storage.redis.connection import Database
from service.storage.version import Version

_CLASSES = {
    (each.__module__, each.__name__): each
    for each in (
        *(Ladder, Entrant, Row, LadderGame, Playing, Version, MerkleTree),
        *(Scores, Ratings, Skill, Tally, Totals, Counter, defaultdict, Fraction, float),
    )
}
_FOLDING_PACKAGES = ("domain.ladders", "roost.evidence.standings", "roost.evidence.protocol")


class _Unpickler(pickle.Unpickler):
    """Builds only the classes of a ladder's state, so a summary cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _CLASSES:
            raise pickle.UnpicklingError(f"a summary holds no {name}")
        return _CLASSES[module, name]


class LadderSummaries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def load(self, ladder_id: str) -> LadderLog | None:
        state, check = self._db.call("HMGET", keys.ladder_state(ladder_id), "state", "check")
        with suppress(pickle.UnpicklingError):
            if state and check == _check_of(state):
                return LadderLog(*_Unpickler(io.BytesIO(state)).load())
        return None

    def save(self, log: LadderLog) -> None:
        """Store a log that has just forgotten its games. If the store refuses, nothing is lost."""
        state = pickle.dumps((log.ladder, log.version, log.tree, log.scores), protocol=5)
        fields = "seq", log.version.seq, "state", state, "check", _check_of(state)
        with suppress(StoreUnavailable):
            self._db.call("HSET", keys.ladder_state(log.ladder.id), *fields)

    def is_behind(self, log: LadderLog) -> bool:
        """Say whether the stored summary is worth replacing. Another process may just have."""
        seq = self._db.call("HGET", keys.ladder_state(log.ladder.id), "seq")
        return log.version.seq - int(seq or 0) >= GAMES_KEPT

    def remove(self, ladder_id: str) -> None:
        self._db.call("DEL", keys.ladder_state(ladder_id))


def _check_of(state: bytes) -> bytes:
    return b"%s %d" % (_code_digest(), zlib.crc32(state))


@cache
def _code_digest() -> bytes:
    """Digest the version and the code that folds a ladder, as a change may change the state."""
    sources = [file for package in _FOLDING_PACKAGES for file in files(package).iterdir()]
    code = sorted(file.read_bytes() for file in sources if file.name.endswith(".py"))
    return hashlib.sha256(b"".join([version("roost").encode(), *code])).hexdigest()[:16].encode()
