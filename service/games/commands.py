"""A player's command in a running game: a move, or resigning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from domain.table.referee import Referee
from domain.table.views import redact_event
from service.games.queries import GameQueries
from service.games.writer import GameWriter
from service.players.caller import Caller


@dataclass(frozen=True)
class GameCommands:
    writer: GameWriter
    queries: GameQueries

    def play(self, game_id: str, caller: Caller, command: Mapping[str, Any]) -> dict[str, Any]:
        """Carry out a command. Return the new snapshot, with the new events and a receipt."""
        move = dict(command)
        step, expected_seq = move.pop("step", None), move.pop("expected_seq", None)

        def act(referee: Referee) -> None:
            seat = caller.require_seat(referee.table)
            referee.check_guards(step, expected_seq)
            if move["type"] == "resign":
                referee.resign(seat)
            else:
                referee.move(seat, move)

        log, table, events = self.writer.update(game_id, caller, act)
        answer = self.queries.snapshot_with_receipt(caller, log, table)
        answer["events"] = [redact_event(table.game, event, answer["you"]) for event in events]
        return answer
