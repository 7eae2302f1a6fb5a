"""Who is making a request."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from domain.games.interface import Viewer
from domain.table.state import Table
from service.errors import RequestError
from service.storage.fingerprint import RequestFingerprint
from service.storage.players import Token


class Player(NamedTuple):
    id: str
    name: str
    bot: bool


class Caller(NamedTuple):
    """A player, or a spectator if `player` is None, with what their request carried.

    If a ladder's `host` acts for an entrant, `player` is that entrant.
    """

    player: Player | None = None
    invite: str | None = None
    request: RequestFingerprint | None = None  # if it had an Idempotency-Key
    may_see: Callable[[Table], bool] = lambda _: True
    only_watches: Callable[[Table], bool] = lambda _: False
    host: Player | None = None
    token: Token | None = None

    def require_player(self) -> Player:
        if self.player is None:
            detail = "send the header 'Authorization: Bearer TOKEN'; POST /v1/players gives a token"
            raise RequestError("unauthorized", detail)
        return self.player

    @property
    def is_read_only(self) -> bool:
        return self.token is not None and self.token.scope == "read"

    def refuse_if_read_only(self) -> None:
        if self.is_read_only:
            raise RequestError("forbidden", "this token is for reading only; use a full one")

    def seat_in(self, table: Table, kind: Literal["player", "reserved"] = "player") -> Viewer:
        """Return the caller's seat, or None if they only watch."""
        seat = table.seat_of(self.player.name, kind) if self.player else None
        return None if seat is None or self.only_watches(table) else seat

    def require_seat(self, table: Table) -> int:
        self.require_player()
        seat = self.seat_in(table)
        if seat is None:
            detail = "you have no seat in this game; only its players do that"
            raise RequestError("not_seated", detail)
        return seat
