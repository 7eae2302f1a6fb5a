"""Who may see a game."""

import hmac

from domain.ladders.tables import join_deadline
from domain.log.timestamps import Timestamp
from domain.table.state import Table
from service.errors import RequestError
from service.players.caller import Caller
from service.storage.game_log import GameLog


def require_access(log: GameLog | None, caller: Caller) -> GameLog:
    """Return the log, if the game exists and is public or the caller is invited."""
    if log and (not log.secrets.invite or _is_invited(log, caller)):
        return log
    raise no_such_game()


def no_such_game() -> RequestError:
    """Return the error for a missing game. A private game is refused in the same words."""
    detail = "no such game; check its id, and its Roost-Invite if it is private"
    return RequestError("not_found", detail)


def is_member(table: Table, caller: Caller) -> bool:
    """Say whether the caller created this table, sits at it or has a seat reserved."""
    names = [table.created["creator"], *(seat.name for seat in table.seats if seat.kind != "bot")]
    return caller.player is not None and caller.player.name in names


def must_join_by(table: Table, caller: Caller) -> Timestamp | None:
    """Return the deadline of a ladder's game that waits for the caller to join, or else None."""
    if caller.player and table.seat_of(caller.player.name, "reserved") is not None:
        return join_deadline(table)
    return None


def _is_invited(log: GameLog, caller: Caller) -> bool:
    if is_member(log.table, caller):
        return True
    return hmac.compare_digest((caller.invite or "").encode(), (log.secrets.invite or "").encode())
