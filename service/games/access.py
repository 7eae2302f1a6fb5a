"""Who may see a game."""

import hmac

from domain.ladders.tables import join_deadline
from domain.log.timestamps import Timestamp
from domain.table.state import Table
from service.errors import RequestError
from service.players.caller import Caller
from service.storage.game_log import GameLog


def require_access(log: GameLog | None, caller: Caller) -> GameLog:
    """Return the log, if the caller may see that game. Every read and write of a game asks this.

    A game that they may not see is refused in the same words as one that does not exist.
    """
    if log and (not log.secrets.invite or _is_invited(log, caller)) and caller.may_see(log.table):
        return log
    detail = "no such game; check its id, and its Roost-Invite if it is private"
    raise RequestError("not_found", detail)


def is_member(table: Table, caller: Caller) -> bool:
    """Say whether the caller created this table, sits at it or has a seat reserved."""
    names = [table.created["creator"], *(seat.name for seat in table.seats if seat.kind != "bot")]
    return caller.player is not None and caller.player.name in names


def must_join_by(table: Table, caller: Caller) -> Timestamp | None:
    """Return the deadline of a game that waits for the caller to join, or else None."""
    if caller.seat_in(table, "reserved") is not None:
        return join_deadline(table)
    return None


def _is_invited(log: GameLog, caller: Caller) -> bool:
    if is_member(log.table, caller):
        return True
    return hmac.compare_digest((caller.invite or "").encode(), (log.secrets.invite or "").encode())
