"""Who is asking, and which games they may see."""

import hmac
from typing import NamedTuple

from domain.errors import RuleViolation
from domain.games.interface import Viewer
from domain.table.state import Table
from service.players import Player, authenticate
from service.store.game_log import GameLog, Stamp
from service.wiring import Service


class Visitor(NamedTuple):
    player: Player | None = None
    invite: str | None = None
    stamp: Stamp | None = None  # of the request's Idempotency-Key
    token: str | None = None
    address: str = ""

    @property
    def me(self) -> Player:
        if self.player is None:
            detail = "send the header 'Authorization: Bearer TOKEN'; POST /v1/players gives a token"
            raise RuleViolation("unauthorized", detail)
        return self.player

    def viewer(self, table: Table) -> Viewer:
        return table.seat_of(self.player.name) if self.player else None

    def seat(self, table: Table) -> int:
        seat = table.seat_of(self.me.name)
        if seat is None:
            raise RuleViolation(
                "not_seated", "you have no seat in this game; only its players do that"
            )
        return seat


def admit(log: GameLog | None, visitor: Visitor) -> GameLog:
    if log and (not log.secrets.invite or _is_welcome(log, visitor)):
        return log
    raise no_such_game()


def check_token(service: Service, visitor: Visitor) -> None:
    """For answers that stay open: a token that has been retired since gets nothing more."""
    if visitor.token:
        authenticate(service, visitor.token)


def no_such_game() -> RuleViolation:
    """A private game is refused in the very words used for one that does not exist."""
    return RuleViolation(
        "not_found", "no such game; check its id, and its Roost-Invite if it is private"
    )


def open_game(service: Service, game_id: str, visitor: Visitor) -> GameLog:
    return admit(service.games.load(game_id), visitor)


def _is_welcome(log: GameLog, visitor: Visitor) -> bool:
    table = log.table
    guests = [table.created["creator"], *(seat.name for seat in table.seats if seat.kind != "bot")]
    if visitor.player and visitor.player.name in guests:
        return True
    return hmac.compare_digest((visitor.invite or "").encode(), (log.secrets.invite or "").encode())
