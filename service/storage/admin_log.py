"""The log of the operator's acts. Who is banned and what is hidden is its fold."""

import time
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypedDict

from domain.log.timestamps import Timestamp
from service.storage.clock import Clock
from service.storage.optimistic import load_decide_append
from service.storage.redis import journal, keys
from service.storage.redis.connection import Database
from service.storage.version import Version

CACHE_SECONDS = 0.5
"""How long a process trusts the restrictions that it has read. It spares each request a read."""

ActType = Literal["reset-token", "ban", "unban", "stop-ladder", "hide", "unhide"]


class Act(TypedDict):
    """`subject` is a player's name as registered, or an id. `by` is the operator's login."""

    type: ActType
    subject: str
    reason: str | None
    by: str


class RecordedAct(Act):
    at: Timestamp


class Restrictions(NamedTuple):
    banned: Mapping[str, int]  # by name, a number that the player keeps from their first ban on
    hidden: frozenset[str]  # ids of games and ladders


class AdminLog:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        self._cached = Version(), _fold([])
        self._expires = 0.0

    def acts(self) -> list[RecordedAct]:
        return [act for _, act in self._read(1)]

    def record(self, act: Act) -> None:
        load_decide_append(
            lambda: self._read(1),
            lambda found: found[-1][0] if found else Version(),
            lambda head: journal.append(
                self._db, keys.ADMIN_LOG, head, [act], self._clock.now(), []
            ),
            "the operator's log",
        )
        self._expires = 0.0

    def restrictions(self) -> Restrictions:
        """Return the restrictions in force. It is the same object for as long as they hold."""
        now = time.monotonic()
        if now >= self._expires:
            known = self._cached[0]
            newest = self._read(max(known.seq, 1))
            if [version for version, _ in newest] != ([known] if known.seq else []):
                found = self._read(1)
                self._cached = found[-1][0] if found else Version(), _fold(a for _, a in found)
            self._expires = now + CACHE_SECONDS
        return self._cached[1]

    def _read(self, first: int) -> list[tuple[Version, RecordedAct]]:
        with journal.reporting_damage("the operator's acts"):
            return journal.read(self._db, keys.ADMIN_LOG, first)


def _fold(acts: Iterable[Act]) -> Restrictions:
    numbers: dict[str, int] = {}
    banned: dict[str, int] = {}
    hidden: set[str] = set()
    for act in acts:
        subject = act["subject"]
        match act["type"]:
            case "ban":
                banned[subject] = numbers.setdefault(subject, len(numbers) + 1)
            case "unban":
                banned.pop(subject, None)
            case "hide":
                hidden.add(subject)
            case "unhide":
                hidden.discard(subject)
    return Restrictions(banned, frozenset(hidden))
