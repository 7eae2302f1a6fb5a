"""Creating games and appending to them. Every event is stored through here."""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from domain.games.interface import Game
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.state import Table
from service.common.gathering import Gathering
from service.common.usage import note_stored
from service.errors import StoreUnavailable, is_outage
from service.games.access import require_access
from service.games.planner import plan
from service.games.statements import SignedRequest
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import GameLog, Secrets
from service.storage.games import GameChange, GameRepository
from service.storage.optimistic import load_decide_append
from service.telemetry import metrics

Action = Callable[[Referee], SignedRequest | None]
"""Asks something of the referee, and returns what the player must have signed for it, if anything.

It may be called several times, on newer tables.
"""


class Update(NamedTuple):
    """What a caller wants done in one game."""

    game_id: str
    caller: Caller
    action: Action


class Outcome(NamedTuple):
    """What an update did."""

    log: GameLog
    table: Table  # just after the request
    events: Sequence[Event]  # those that the request caused, with their secrets
    size: int = 0  # in bytes, if they were stored just now


class _Logs(NamedTuple):
    """The logs for one round of updates. Only a fresh log can refuse an update."""

    cached: Mapping[str, GameLog]
    fresh: Mapping[str, GameLog | Exception | None]


@dataclass(frozen=True)
class GameWriter:
    games: GameRepository
    clock: Clock
    _gatherings: dict[Hashable, Gathering[Update, Outcome | Exception]] = field(
        default_factory=dict
    )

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
        needs_invite = options.get("private") and referee.table.policy.needs_invite
        invite = secrets.token_urlsafe(18) if needs_invite else None
        schedule = plan(referee.table)
        log = self.games.create(referee.events, referee.table, Secrets(seed, invite), schedule)
        if log := log or self.games.load(game_id):
            return log
        raise StoreUnavailable("it lost the game just made")

    def update(self, game_id: str, caller: Caller, action: Action) -> Outcome:
        """Execute one update, and raise its refusal if it has one."""
        [result] = self.execute([Update(game_id, caller, action)])
        if isinstance(result, Exception):
            raise result
        return result

    def cancel_if_waiting(self, game_id: str) -> GameLog:
        """Cancel a table for the server's own reasons, unless its game has started or ended."""

        def cancel(referee: Referee) -> None:
            if referee.table.status == "waiting":
                referee.cancel()

        log = self.games.load(game_id)
        return self.update(game_id, Caller(invite=log.secrets.invite if log else None), cancel).log

    def execute(self, updates: Sequence[Update]) -> Sequence[Outcome | Exception]:
        """Carry out each update exactly once. For one that fails, the error is its result.

        Those of concurrent requests are gathered, unless one could hold up the others: it needs a
        whole log, or several rounds, or another server of a cluster.
        """
        ids = {update.game_id for update in updates}
        if len(ids) == len(updates) and all(map(self._is_quick, updates)):
            servers = frozenset(map(self.games.server_of, ids))
            if servers not in self._gatherings:
                self._gatherings[servers] = Gathering(self._execute)
            results = self._gatherings[servers].run(updates)
        else:
            results = self._execute(updates)
        note_stored(sum(result.size for result in results if isinstance(result, Outcome)))
        return results

    def _is_quick(self, update: Update) -> bool:
        log, request = self.games.cached(update.game_id), update.caller.request
        return bool(log and not log.table.result and not (request and log.find_request(request)))

    def _execute(self, updates: Sequence[Update]) -> list[Outcome | Exception]:
        """Take updates to different games in the same round trips, and those to one game in order.

        An append stores its request's fingerprint, so a repeated request is recognised in the log,
        and so is our own append if the reply to that was lost.
        """
        pending = {
            place: (update, update.caller.request or RequestFingerprint.random())
            for place, update in enumerate(updates)
        }
        results: dict[int, Outcome | Exception] = {}
        tried: set[str] = set()

        def load() -> _Logs:
            # The cache spares a read, so it is tried first. It may be behind.
            ids = {update.game_id for update, _ in pending.values()}
            cached = {each: log for each in ids - tried if (log := self.games.cached(each))}
            tried.update(ids)
            return _Logs(cached, self.games.load_many(ids - cached.keys()))

        def decide(logs: _Logs) -> dict[int, GameChange]:
            changes, found = {}, {**logs.cached, **logs.fresh}
            for place, (update, request) in pending.items():
                if update.game_id in found:
                    decision = self._decide(found.pop(update.game_id), update, request)
                    if isinstance(decision, GameChange):
                        changes[place] = decision
                    elif update.game_id in logs.fresh:
                        results[place] = decision
            return changes

        def append(changes: dict[int, GameChange]) -> bool:
            stored = self._append(list(changes.values()))
            for (place, change), result in zip(changes.items(), stored, strict=True):
                if isinstance(result, Exception):
                    results[place] = result
                elif result:
                    results[place] = Outcome(change.log, change.after, change.events, result)
                else:
                    metrics.CONFLICTS.inc()
            for place in results:
                pending.pop(place, None)
            return not pending

        try:
            load_decide_append(load, decide, append, "this game")
        except StoreUnavailable as outage:
            return [results.get(place, outage) for place in range(len(updates))]
        return [results[place] for place in range(len(updates))]

    def _append(self, changes: Sequence[GameChange]) -> Sequence[int | Exception]:
        """Store changes. Give each one's size, 0 if its game has moved on, or else its error."""
        try:
            return self.games.append(changes, plan)
        except Exception as error:
            if is_outage(error):
                raise
            return [error] if len(changes) == 1 else [self._append([it])[0] for it in changes]

    def _decide(
        self, log: GameLog | Exception | None, update: Update, request: RequestFingerprint
    ) -> GameChange | Outcome | Exception:
        if isinstance(log, Exception):
            return log
        try:
            if log and (handled := log.find_request(request)):
                request.require_same_body(handled.body)
                events = log.events(handled.first - 1, handled.last)
                return Outcome(log, log.table_at(handled.last), events)
            log = require_access(log, update.caller)
            referee = Referee(before := log.table, log.secrets.seed, self.clock.now())
            statement = update.action(referee)
            if not referee.events:
                return Outcome(log, before, [])
            signed = statement.check(log, before, referee.events[0]) if statement else None
            return GameChange(log, before, referee.events, referee.table, signed, request)
        except Exception as error:
            if is_outage(error):
                raise
            return error
