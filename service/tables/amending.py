"""The one way in which a game's log grows: load, judge, append, and on a conflict judge again."""

import time
from collections.abc import Callable
from typing import NamedTuple

from domain.errors import RuleViolation
from domain.log.chain import Event
from domain.table.referee import Referee
from domain.table.state import Table
from service.store.claims import check_same_body
from service.store.database import Unavailable
from service.store.game_log import GameLog, Stamp
from service.tables.access import Visitor, admit, no_such_game
from service.telemetry import metrics
from service.wiring import Service

_PATIENCE_SECONDS = 10


class Outcome(NamedTuple):
    log: GameLog
    table: Table  # just after the request
    events: list[Event]  # those that it caused, whole


def amend(
    service: Service, game_id: str, visitor: Visitor, judge: Callable[[Referee], None]
) -> Outcome:
    """Every append is stamped, so one whose reply was lost is found in the log, not made twice.

    The same stamp makes an Idempotency-Key hold: a log that has the store's head has every stamp.
    """
    stamp = visitor.stamp or Stamp.fresh()
    if cached := service.games.cached(game_id):
        # The cache may be behind, so only an append counts: the store confirms its head.
        try:
            if outcome := _attempt(service, cached, visitor, stamp, judge, confirmed=False):
                return outcome
        except Unavailable:
            raise
        except RuleViolation:
            pass
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        log = service.games.load(game_id)
        if log is None:
            raise no_such_game()
        if outcome := _attempt(service, log, visitor, stamp, judge, confirmed=True):
            return outcome
    raise Unavailable("this game changes too fast")


def _attempt(
    service: Service,
    log: GameLog,
    visitor: Visitor,
    stamp: Stamp,
    judge: Callable[[Referee], None],
    *,
    confirmed: bool,
) -> Outcome | None:
    before = log.table
    if done := log.done(stamp.request):
        if not confirmed:
            return None
        check_same_body(stamp, done.body)
        return Outcome(log, log.table_at(done.last), log.events(done.first - 1, done.last))
    admit(log, visitor)
    referee = Referee(before, log.secrets.seed, service.clock.now())
    judge(referee)
    if not referee.events:
        return Outcome(log, before, []) if confirmed else None
    if service.games.append(log, before, referee.events, referee.table, stamp):
        return Outcome(log, referee.table, referee.events)
    metrics.CONFLICTS.inc()
    return None
