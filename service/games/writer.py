"""Creating games and appending to them. Every event is stored through here."""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from domain.errors import TooNew
from domain.games.interface import Game
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.state import Table
from service.common.gathering import Gathering
from service.common.usage import note_stored
from service.errors import CorruptLog, RequestError, StoreUnavailable, is_outage
from service.games.access import require_access
from service.games.planner import plan
from service.games.statements import SignedRequest
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.fingerprint import RequestFingerprint
from service.storage.game_log import EntryKeys, GameLog, Secrets
from service.storage.games import GameChange, GameRepository
from service.storage.optimistic import load_decide_append
from service.telemetry import metrics


class Declined(NamedTuple):
    """The player for whom this seat was reserved has said no."""

    seat: int


Action = Callable[[Referee], SignedRequest | Declined | None]
"""Asks something of the referee, and returns what is stored beside its events, if anything.

That is what the player must have signed, or who declined. It may be called several times, on newer
tables.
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


class _Attempt(NamedTuple):
    """An update that is ready for the referee. It needs nothing more from the store."""

    log: GameLog
    table: Table  # one that did not have this request yet
    action: Action
    request: RequestFingerprint


_Result = Outcome | Exception


@dataclass(frozen=True)
class GameWriter:
    games: GameRepository
    clock: Clock
    _gatherings: dict[Hashable, Gathering[_Attempt, _Result | None]] = field(default_factory=dict)

    def create(
        self,
        game_id: str,
        game: Game[Any],
        places: Sequence[Place],
        options: Mapping[str, Any],
        *,
        seated: Sequence[str] = (),
        entry_keys: EntryKeys | None = None,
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
        log = self.games.create(
            referee.events, referee.table, Secrets(seed, invite, entry_keys), schedule
        )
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

    def execute(self, updates: Sequence[Update]) -> list[_Result]:
        """Carry out each update exactly once. For one that fails, the error is its result.

        Updates to different games share each round trip, and those to one game are taken in order.
        An append stores its request's fingerprint, so a repeated request is recognised in the log,
        and so is our own append if the reply to that was lost.
        """
        requests = [update.caller.request or RequestFingerprint.random() for update in updates]
        results: dict[int, _Result] = {}
        cached = {it.game_id: log for it in updates if (log := self.games.cached(it.game_id))}

        def load() -> dict[int, GameLog | Exception | None]:
            """Return the log for each game's first unsettled update."""
            unsettled = [place for place in range(len(updates)) if place not in results]
            firsts = {updates[place].game_id: place for place in reversed(unsettled)}
            logs = {**cached, **self.games.load_many(firsts.keys() - cached.keys())}
            return {place: logs[game_id] for game_id, place in reversed(firsts.items())}

        def decide(logs: dict[int, GameLog | Exception | None]) -> dict[int, _Attempt | _Result]:
            return {at: _prepare(log, updates[at], requests[at]) for at, log in logs.items()}

        def append(prepared: dict[int, _Attempt | _Result]) -> bool:
            attempts = [each for each in prepared.values() if isinstance(each, _Attempt)]
            attempted = iter(self._gathered(attempts) if attempts else ())
            for place, each in prepared.items():
                result = next(attempted) if isinstance(each, _Attempt) else each
                note_stored(size := result.size if isinstance(result, Outcome) else 0)
                # The cache spares the first read, but may be behind: it settles only by an append.
                if result is not None and (size or updates[place].game_id not in cached):
                    results[place] = result
            cached.clear()
            return len(results) == len(updates)

        try:
            load_decide_append(load, decide, append, "this game")
        except StoreUnavailable as outage:
            return [results.get(place, outage) for place in range(len(updates))]
        return [results[place] for place in range(len(updates))]

    def _gathered(self, attempts: Sequence[_Attempt]) -> Sequence[_Result | None]:
        """Make attempts together with concurrent requests' attempts on the same servers."""
        servers = frozenset(self.games.server_of(attempt.table.id) for attempt in attempts)
        if servers not in self._gatherings:
            self._gatherings[servers] = Gathering(self._attempt)
        return self._gatherings[servers].run(attempts)

    def _attempt(self, attempts: Sequence[_Attempt]) -> list[_Result | None]:
        """Judge attempts, and store their events in one round trip. None stands for a lost race."""
        judged = list(map(self._judge, attempts))
        sizes = iter(self._append([each for each in judged if isinstance(each, GameChange)]))

        def result_of(change: GameChange, size: int | Exception) -> _Result | None:
            if isinstance(size, Exception):
                return size
            if not size:
                metrics.CONFLICTS.inc()
            return Outcome(change.log, change.after, change.events, size) if size else None

        return [result_of(it, next(sizes)) if isinstance(it, GameChange) else it for it in judged]

    def _judge(self, attempt: _Attempt) -> GameChange | _Result:
        log, before, action, request = attempt
        try:
            referee = Referee(before, log.secrets.seed, self.clock.now())
            beside = action(referee)
            if not referee.events:
                return Outcome(log, before, [])
            events, signed = referee.events, None
            if isinstance(beside, SignedRequest):
                signed = beside.check(log, before, events[0])
            declined_by = beside.seat if isinstance(beside, Declined) else None
            return GameChange(log, before, events, referee.table, signed, request, declined_by)
        except Exception as error:
            return error

    def _append(self, changes: Sequence[GameChange]) -> Sequence[int | Exception]:
        """Store changes. Give each one's size, 0 if its game has moved on, or else its error."""
        try:
            return self.games.append(changes, plan)
        except Exception as error:
            if is_outage(error):
                raise
            return [error] if len(changes) == 1 else [self._append([it])[0] for it in changes]


def _prepare(
    log: GameLog | Exception | None, update: Update, request: RequestFingerprint
) -> _Attempt | _Result:
    """Answer a repeated request from the log, and refuse a caller who may not see the game."""
    if isinstance(log, Exception):
        return log
    try:
        table = log.table if log else None
        if log and (handled := log.find_request(request)):
            request.require_same_body(handled.body)
            events = log.events(handled.first - 1, handled.last)
            return Outcome(log, log.table_at(handled.last), events)
        log = require_access(log, update.caller)
        return _Attempt(log, table or log.table, update.action, request)
    except (RequestError, CorruptLog, TooNew) as error:
        return error
