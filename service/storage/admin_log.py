"""The log of the operator's acts. Who is banned and what is hidden is its fold."""

import time
from collections.abc import Iterable, Mapping, Set
from typing import Literal, NamedTuple, NotRequired, TypedDict

from domain.log.timestamps import Timestamp
from domain.names import alias, player_id
from service.storage.clock import Clock
from service.storage.optimistic import load_decide_append
from service.storage.redis import journal, keys
from service.storage.redis.connection import Database
from service.storage.version import Version

CACHE_SECONDS = 0.5
"""How long a process trusts the restrictions that it has read. It spares each request a read."""

ActType = Literal["reset-token", "ban", "unban", "stop-ladder", "hide", "unhide"]


class Act(TypedDict):
    """`subject` is a player's name as registered, or an id. `by` is the operator's login.

    A ban with `own` is a player's closing of their account. Release 1.1 reads it as any other ban.
    """

    type: ActType
    subject: str
    reason: str | None
    by: str
    own: NotRequired[bool]


class RecordedAct(Act):
    at: Timestamp


class Restrictions(NamedTuple):
    """What the acts have led to. A closed account counts as banned. Nothing in it ever changes."""

    banned: Mapping[str, str] = {}  # the alias, by name
    banned_ids: Set[str] = frozenset()
    closed: Mapping[str, str] = {}  # by id, the names of those who closed their own accounts
    hidden: Set[str] = frozenset()  # ids of games and ladders
    # A player keeps the alias of their first ban.
    aliases_given: Mapping[str, str] = {}
    names_by_alias: Mapping[str, str] = {}


class AdminLog:
    """Any player can add an act, so only `acts` reads again what this process has folded."""

    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        self._cached = Version(), Restrictions()
        self._expires = 0.0

    def acts(self) -> list[RecordedAct]:
        return [act for _, act in self._read(1)]

    def record(self, act: Act) -> None:
        load_decide_append(
            self._catch_up,
            lambda head: head,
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
            self._catch_up()
            self._expires = now + CACHE_SECONDS
        return self._cached[1]

    def _catch_up(self) -> Version:
        """Fold the acts that are new to this process, and return the log's version."""
        version, restrictions = self._cached
        found = self._read(max(version.seq, 1))
        if version.seq and found and found[0][0] == version:
            del found[0]
        elif version.seq:  # the store was restored from a backup
            version, restrictions, found = Version(), Restrictions(), self._read(1)
        if found:
            version, restrictions = found[-1][0], _fold(restrictions, (act for _, act in found))
        if version != self._cached[0]:
            self._cached = version, restrictions
        return version

    def _read(self, first: int) -> list[tuple[Version, RecordedAct]]:
        with journal.reporting_damage("the operator's acts"):
            return journal.read(self._db, keys.ADMIN_LOG, first)


def _fold(before: Restrictions, acts: Iterable[Act]) -> Restrictions:
    banned, banned_ids, closed = {**before.banned}, {*before.banned_ids}, {**before.closed}
    hidden, given, names = {*before.hidden}, {**before.aliases_given}, {**before.names_by_alias}
    for act in acts:
        subject = act["subject"]
        match act["type"]:
            case "ban":
                # The operator's ban counts above the player's own, whichever came first.
                if not act.get("own"):
                    closed.pop(player_id(subject), None)
                elif subject not in banned:
                    closed[player_id(subject)] = subject
                banned[subject] = given.setdefault(subject, alias(len(given) + 1))
                banned_ids.add(player_id(subject))
                names[banned[subject]] = subject
            case "unban":
                banned.pop(subject, None)
                banned_ids.discard(player_id(subject))
                closed.pop(player_id(subject), None)
            case "hide":
                hidden.add(subject)
            case "unhide":
                hidden.discard(subject)
    return Restrictions(banned, banned_ids, closed, hidden, given, names)
