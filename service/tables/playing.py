"""A player's command."""

from collections.abc import Mapping
from typing import Any

from domain.games.interface import Game
from domain.table.referee import Referee
from domain.table.views import redact_event
from service.tables.access import Visitor, open_game
from service.tables.amending import amend
from service.tables.viewing import picture
from service.wiring import Service


def game_at(service: Service, game_id: str, visitor: Visitor) -> Game[Any]:
    """Which game is played at a table, and so which commands it knows. That never changes."""
    cached = service.games.cached(game_id)
    if cached and not cached.secrets.invite:
        return cached.table.game
    return open_game(service, game_id, visitor).table.game


def command(
    service: Service, game_id: str, visitor: Visitor, sent: Mapping[str, Any]
) -> dict[str, Any]:
    move = dict(sent)
    step, expected_seq = move.pop("step", None), move.pop("expected_seq", None)

    def judge(referee: Referee) -> None:
        seat = visitor.seat(referee.table)
        referee.check_guards(step, expected_seq)
        if move["type"] == "resign":
            referee.resign(seat)
        else:
            referee.move(seat, move)

    log, table, events = amend(service, game_id, visitor, judge)
    answer = picture(service, log, table, visitor)
    answer["events"] = [redact_event(table.game, event, answer["you"]) for event in events]
    answer["receipt"] = service.signer.receipt(table.id, table.seq, table.hash)
    return answer
