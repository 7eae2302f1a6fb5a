"""A player's command in a running game: a move, or resigning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from domain.errors import RuleViolation
from domain.table.referee import Referee
from service.errors import LateCommand, invalid
from service.games.evidence import GameEvidence
from service.games.queries import GameQueries
from service.games.statements import SignedRequest
from service.games.writer import GameWriter
from service.players.caller import Caller
from service.storage.clock import Clock


@dataclass(frozen=True)
class GameCommands:
    writer: GameWriter
    queries: GameQueries
    evidence: GameEvidence
    clock: Clock

    def play(self, game_id: str, caller: Caller, command: Mapping[str, Any]) -> dict[str, Any]:
        """Carry out a command. Return the new snapshot, with the new events and a receipt."""
        move, arrived = dict(command), self.clock.now()
        step, expected_seq = move.pop("step", None), move.pop("expected_seq", None)
        signed = move.pop("signed", None)
        if signed and signed.get("key") and step is None:
            raise invalid("step", "a signed command must name the step that it answers")
        request = SignedRequest(caller.require_player().name, move, signed)

        def act(referee: Referee) -> None:
            seat = caller.require_seat(referee.table)
            referee.check_guards(step, expected_seq)
            if move["type"] == "resign":
                referee.resign(seat)
            else:
                referee.move(seat, move)

        try:
            log, table, events = self.writer.update(game_id, caller, act, request.check)
        except RuleViolation as refusal:
            if step and move["type"] != "resign" and refusal.code in ("stale", "not_running"):
                log = self.queries.open(game_id, caller)
                seat = caller.require_seat(log.table)
                if note := self.evidence.note_if_late(log, seat, step, arrived):
                    raise LateCommand(refusal.code, refusal.detail, note) from None
            raise
        return self.queries.snapshot_with_opening(caller, log, table, events)
