"""Faults that a bot's runner reports. Without them, a bot that crashes would only look weak."""

from dataclasses import dataclass

from service.errors import RequestError, invalid
from service.games.access import require_access
from service.players.caller import Caller
from service.storage.faults import FaultRepository
from service.storage.games import GameRepository


@dataclass(frozen=True)
class FaultReports:
    faults: FaultRepository
    games: GameRepository

    def report(self, game_id: str, caller: Caller, step: int) -> None:
        """Note that the caller's bot failed to choose its move at this step of a ladder's game."""
        table = require_access(self.games.load(game_id), caller).table
        seat = caller.require_seat(table)
        if not table.policy.is_rated:
            raise RequestError("forbidden", "faults are kept only for a ladder's games")
        if table.result:
            raise RequestError("not_running", "the game is over; report a fault before its move")
        if step > table.wait.step:
            raise invalid("step", f"the game is only at step {table.wait.step}")
        self.faults.add(game_id, seat, step)
