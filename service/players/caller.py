"""Who is making a request."""

from collections.abc import Callable
from typing import NamedTuple

from domain.games.interface import Viewer
from domain.table.state import Table
from service.errors import RequestError
from service.storage.fingerprint import RequestFingerprint


class Player(NamedTuple):
    id: str
    name: str
    bot: bool


class Caller(NamedTuple):
    """A player, or a spectator if `player` is None, with what their request carried."""

    player: Player | None = None
    invite: str | None = None
    request: RequestFingerprint | None = None  # if it had an Idempotency-Key
    may_see: Callable[[Table], bool] = lambda _: True

    def require_player(self) -> Player:
        if self.player is None:
            detail = "send the header 'Authorization: Bearer TOKEN'; POST /v1/players gives a token"
            raise RequestError("unauthorized", detail)
        return self.player

    def seat_in(self, table: Table) -> Viewer:
        """Return the caller's seat, or None if they only watch."""
        return table.seat_of(self.player.name) if self.player else None

    def require_seat(self, table: Table) -> int:
        seat = table.seat_of(self.require_player().name)
        if seat is None:
            detail = "you have no seat in this game; only its players do that"
            raise RequestError("not_seated", detail)
        return seat
