"""Hints, for a player whose only rivals are house bots."""

from random import Random

from domain.analysis.hints import Hint, hint_for
from domain.games.interface import Position
from domain.table.referee import Referee
from domain.table.state import Table
from domain.table.views import snapshot
from service.common.offload import in_background
from service.errors import RequestError
from service.players.caller import Caller
from service.storage.game_log import GameLog

_WORK_A_MOVE = 15
"""Valuing one legal move counts as folding so many events."""


def hint_in(log: GameLog, caller: Caller) -> Hint:
    """Return the hint for the caller's seat. The evaluator gets only what a bot there would."""
    table = log.table
    seat = _seat_against_the_house(table, caller)
    if not (table.game.evaluator and table.game.search):
        raise RequestError("invalid", f"{table.game.title} has no evaluator, so it has no hints")
    Referee(table, log.secrets.seed, table.at).require_awaited(seat)
    shown = snapshot(table, seat, table.at)

    def compute() -> Hint:
        return hint_for(Position(shown, log.redacted_events(seat, 0, table.seq), Random(0)))

    return in_background(table.seq + _WORK_A_MOVE * len(shown["legal"]), compute)


def _seat_against_the_house(table: Table, caller: Caller) -> int:
    seat = caller.seat_in(table)
    if table.policy.is_rated:
        detail = "a ladder's games have no hints; create a game against house bots"
    elif seat is None:
        detail = "you have no seat in this game, and a hint is only for its player"
    elif sum(each.kind != "bot" for each in table.seats) > 1:
        detail = "hints are only for games in which every other seat is a house bot's"
    else:
        return seat
    raise RequestError("forbidden", detail)
