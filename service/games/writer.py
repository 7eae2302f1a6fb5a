"""Creating games and appending to them. Every event is stored through here."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.errors import RuleViolation
from domain.games.interface import Game
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.state import Table
from service.errors import RequestError, StoreUnavailable
from service.games.access import require_access
from service.games.planner import TaskPlanner
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog, Secrets
from service.storage.games import Append, GameChange, GameRepository
from service.storage.optimistic import load_decide_append
from service.telemetry import metrics

Action = Callable[[Referee], None]
"""What a request asks of the referee. It may be called several times, on newer tables."""

StatementCheck = Callable[[GameLog, Table, Event], bytes | None]
"""Checks a request's signature, given the table before it and its first event.

It returns the statement to store with that event, if there is one.
"""


class Update(NamedTuple):
    """The arguments of `GameWriter.update`. The caller must have a `request`."""

    game_id: str
    caller: Caller
    action: Action
    check: StatementCheck | None


class Outcome(NamedTuple):
    log: GameLog
    table: Table  # just after the request
    events: Sequence[Event]  # those that the request caused, with their secrets


@dataclass(frozen=True)
class GameWriter:
    games: GameRepository
    planner: TaskPlanner
    clock: Clock

    def create(
        self,
        game_id: str,
        game: Game[Any],
        places: Sequence[Place],
        options: Mapping[str, Any],
        *,
        seated: Sequence[str] = (),
        **origin: str | None,
    ) -> GameLog:
        """Create the game of this id, unless it exists, with the players in `seated` joined.

        `origin` is the `creator`, `ladder` and `rematch_of` of its first event.
        """
        seed = secrets.token_bytes(SEED_BYTES)
        created = created_event(game_id, game, places, options, seed, self.clock.now(), **origin)
        referee = Referee.for_new_game(created, seed)
        for name in seated:
            referee.join(name)
        # A private ladder's games are in no public list, and open to whoever has their ids.
        needs_invite = options.get("private") and not origin.get("ladder")
        invite = secrets.token_urlsafe(18) if needs_invite else None
        schedule = self.planner.plan(referee.table)
        log = self.games.create(referee.events, referee.table, Secrets(seed, invite), schedule)
        if log := log or self.games.load(game_id):
            return log
        raise StoreUnavailable("it lost the game just made")

    def update(
        self, game_id: str, caller: Caller, action: Action, check: StatementCheck | None = None
    ) -> Outcome:
        """Carry out a caller's request, exactly once.

        The append stores the request's fingerprint, so a process that has read the whole log
        recognises a repeated request, and also its own append if the reply to that was lost.
        """
        request = caller.request or RequestFingerprint.random()

        def decide(log: GameLog | None) -> GameChange | Outcome:
            if log and (repeated := _first_outcome(log, request)):
                return repeated
            return self._judge(require_access(log, caller), action, check)

        def append(decision: GameChange | Outcome) -> bool:
            if isinstance(decision, Outcome) or self._append(decision, request):
                return True
            metrics.CONFLICTS.inc()
            return False

        if cached := self.games.cached(game_id):
            # This spares a read. The cache may be behind, so only a successful append counts.
            with suppress(RuleViolation, RequestError):
                decision = decide(cached)
                if isinstance(decision, GameChange) and append(decision):
                    return _outcome(decision)
        return _outcome(
            load_decide_append(lambda: self.games.load(game_id), decide, append, "this game")
        )

    def try_together(self, updates: Sequence[Update]) -> list[Outcome | None]:
        """Carry out requests for different games, with one append for all.

        None stands for a request that this did not settle: give it to `update`, which also finds
        the reason for a refusal. As there, the cache is tried before the store is read.
        """
        done = self._append_together(updates, self.games.cached)
        if left := [each for each in updates if each.game_id not in done]:
            logs = self.games.load_readable(each.game_id for each in left)
            done |= self._append_together(left, logs.get)
        return [done.get(each.game_id) for each in updates]

    def append_for_worker(self, log: GameLog, before: Table, referee: Referee) -> bool:
        """Store what a worker did. Return False if the game has moved on meanwhile.

        There is no need to try again: the append that came first has rescheduled the game.
        """
        return self._append(GameChange(log, before, referee.events, referee.table), None)

    def append_many_for_worker(self, changes: Sequence[GameChange]) -> None:
        """Do `append_for_worker` for several games, in one round trip."""
        self.games.append_many([Append(it, None, self.planner.plan(it.after)) for it in changes])

    def _append_together(
        self, updates: Sequence[Update], log_of: Callable[[str], GameLog | None]
    ) -> dict[str, Outcome]:
        appends = []
        for game_id, caller, action, check in updates:
            log, request = log_of(game_id), caller.request
            if log and request and not log.find_request(request):
                with suppress(RuleViolation, RequestError):
                    change = self._judge(require_access(log, caller), action, check)
                    if isinstance(change, GameChange):
                        appends.append(Append(change, request, self.planner.plan(change.after)))
        results = zip(appends, self.games.append_many(appends), strict=True)
        return {it.change.after.id: _outcome(it.change) for it, is_stored in results if is_stored}

    def _judge(
        self, log: GameLog, action: Action, check: StatementCheck | None
    ) -> GameChange | Outcome:
        before = log.table
        referee = Referee(before, log.secrets.seed, self.clock.now())
        action(referee)
        if not referee.events:
            return Outcome(log, before, [])
        signed = check(log, before, referee.events[0]) if check else None
        return GameChange(log, before, referee.events, referee.table, signed)

    def _append(self, change: GameChange, request: RequestFingerprint | None) -> bool:
        return self.games.append(change, request, self.planner.plan(change.after))


def _first_outcome(log: GameLog, request: RequestFingerprint) -> Outcome | None:
    """Return the outcome that a request had, if the log shows that it was made before."""
    handled = log.find_request(request)
    if handled is None:
        return None
    request.require_same_body(handled.body)
    return Outcome(log, log.table_at(handled.last), log.events(handled.first - 1, handled.last))


def _outcome(decision: GameChange | Outcome) -> Outcome:
    if isinstance(decision, Outcome):
        return decision
    return Outcome(decision.log, decision.after, decision.events)
