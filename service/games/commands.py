"""Players' commands in running games: moves, and resigning. A single one is a batch of one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.errors import RuleViolation
from domain.games.interface import Game
from domain.log.timestamps import Timestamp
from domain.table.referee import Referee
from service.errors import CorruptLog, LateCommand, RequestError, StoreUnavailable, invalid
from service.games.evidence import GameEvidence
from service.games.queries import GameQueries
from service.games.statements import SignedRequest
from service.games.writer import GameWriter, Outcome, Update
from service.players.caller import Caller
from service.storage.clock import Clock


class Command(NamedTuple):
    """A command for one game. Its caller's `request` is its own, even in a batch."""

    game_id: str
    caller: Caller
    body: Any
    validate: Callable[[Game[Any], Any], Mapping[str, Any]]
    """Checks the body against the moves that the game's rules have."""

    def act(self, referee: Referee) -> SignedRequest:
        move = dict(self.validate(referee.table.game, self.body))
        step, expected_seq = move.pop("step", None), move.pop("expected_seq", None)
        signed = move.pop("signed", None)
        if signed and signed.get("key") and step is None:
            raise invalid("step", "a signed command must name the step that it answers")
        seat = self.caller.require_seat(referee.table)
        referee.check_guards(step, expected_seq)
        if move["type"] == "resign":
            referee.resign(seat)
        else:
            referee.move(seat, move)
        return SignedRequest(self.caller.require_player().name, move, signed)


@dataclass(frozen=True)
class GameCommands:
    writer: GameWriter
    queries: GameQueries
    evidence: GameEvidence
    clock: Clock

    def execute(self, commands: Sequence[Command]) -> list[Outcome | Exception]:
        """Carry out commands. For one that fails, the error is its result."""
        arrived = self.clock.now()
        results = self.writer.execute([Update(it.game_id, it.caller, it.act) for it in commands])
        return [
            self._with_note(result, command, arrived)
            if isinstance(result, RuleViolation)
            else result
            for command, result in zip(commands, results, strict=True)
        ]

    def _with_note(self, refusal: RuleViolation, command: Command, arrived: Timestamp) -> Exception:
        """Add a signed note to the refusal of a move that came after the clock had moved."""
        game_id, caller, body, _ = command
        if (
            refusal.code in ("stale", "not_running")
            and body.get("step")
            and body["type"] != "resign"
        ):
            try:
                log = self.queries.open(game_id, caller)
                seat = caller.require_seat(log.table)
                if note := self.evidence.note_if_late(log, seat, int(body["step"]), arrived):
                    return LateCommand(refusal.code, refusal.detail, note)
            except (CorruptLog, RequestError, StoreUnavailable) as error:
                return error
        return refusal
