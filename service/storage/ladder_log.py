"""A ladder's log as a process holds it: the fold of its records, with their scores and tree."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from domain.errors import TooNew
from domain.ladders.records import BESIDE_THE_LOG
from domain.ladders.state import Ladder
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import LOG_VERSION
from roost.evidence.protocol.merkle import MerkleTree
from roost.evidence.standings.scores import Scores
from service.common.offload import with_pauses
from service.storage.version import Version

StoredRecord = tuple[Version, Any]

GAMES_KEPT = 500
"""When so many games have ended, a process forgets them."""


@dataclass(eq=False)
class LadderLog:
    """Threads share it, and each load updates it. Hold `lock` to read `scores`."""

    ladder: Ladder
    version: Version
    tree: MerkleTree = field(default_factory=MerkleTree)
    scores: Scores = field(default_factory=Scores)
    lock: threading.Lock = field(default_factory=lambda: threading.Lock())

    @classmethod
    def opened_by(cls, first: StoredRecord) -> "LadderLog":
        version, opened = first
        if opened.get("log_version", 1) > LOG_VERSION:
            raise TooNew(f"version {opened['log_version']} of its ladder's log")
        log = cls(Ladder(opened, opened["at"]), version)
        log.tree.append(leaf_of(first))
        return log

    def extend(self, records: Sequence[StoredRecord]) -> None:
        """Apply those of the records that are new. Other requests run in between."""
        with self.lock:
            for stored in with_pauses([it for it in records if it[0].seq > self.version.seq]):
                self.ladder.apply(stored[1], stored[1]["at"])
                self.tree.append(leaf_of(stored))
                self.version = stored[0]

    def update_scores(self) -> None:
        """Count the games that have ended. The caller holds `lock`."""
        try:
            self.scores.follow(self.ladder, with_pauses)
        except BaseException:
            self.version = Version(1)  # a game may be half counted, so the next load begins again
            raise

    def forget_ended_games(self) -> None:
        """Keep only what does not grow with the ladder's age. The caller holds `lock`."""
        self.update_scores()
        self.scores.forget_ended_games(self.ladder)
        self.tree.prune()

    def kilobytes(self) -> int:
        """Estimate the memory that this takes."""
        ladder = self.ladder
        return (
            len(ladder.games) + len(ladder.rows) ** 2 // 2 + self.scores.tally.count_results() // 8
        )


def as_served(stored: StoredRecord) -> dict[str, Any]:
    """Checkpoints sign exactly this, so it must never change for a record that is stored."""
    version, record = stored
    return {"seq": version.seq} | {k: v for k, v in record.items() if k not in BESIDE_THE_LOG}


def leaf_of(stored: StoredRecord) -> bytes:
    return canonical(as_served(stored))
