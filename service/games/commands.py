"""A player's command in a running game: a move, or resigning."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.errors import RuleViolation
from domain.log.timestamps import Timestamp
from domain.table.referee import Referee
from service.errors import LateCommand, RequestError, StoreUnavailable, invalid, is_outage
from service.games.evidence import GameEvidence
from service.games.queries import GameQueries
from service.games.statements import SignedRequest
from service.games.writer import GameWriter, Update
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.fingerprint import RequestFingerprint

Answer = dict[str, Any]


class Command(NamedTuple):
    """A validated command for one game. Its caller's `request` is its own, even in a batch."""

    game_id: str
    caller: Caller
    body: Mapping[str, Any]


@dataclass(frozen=True)
class GameCommands:
    writer: GameWriter
    queries: GameQueries
    evidence: GameEvidence
    clock: Clock

    def play(self, command: Command, arrived: Timestamp | None = None) -> Answer:
        """Carry out a command. Return the new snapshot, with the new events and a receipt."""
        game_id, caller, body = command
        arrived, step = arrived or self.clock.now(), body.get("step")
        try:
            outcome = self.writer.update(*_update_for(command))
        except RuleViolation as refusal:
            if step and body["type"] != "resign" and refusal.code in ("stale", "not_running"):
                log = self.queries.open(game_id, caller)
                seat = caller.require_seat(log.table)
                if note := self.evidence.note_if_late(log, seat, step, arrived):
                    raise LateCommand(refusal.code, refusal.detail, note) from None
            raise
        return self.queries.snapshot_with_opening(caller, *outcome)

    def play_many(self, commands: Sequence[Command]) -> list[Answer | Exception]:
        """Carry out each command as `play` does. An exception stands in place of its answer.

        Commands for one game are taken in order. Once the store has failed it is not tried again,
        so that the caller does not wait for it once for each command.
        """
        arrived, commands = self.clock.now(), list(map(_with_fingerprint, commands))
        results: dict[int, Answer | Exception] = {}
        try:
            results |= self._play_together(commands)
            for place, command in enumerate(commands):
                if place not in results:
                    results[place] = self._answer_or_refusal(command, arrived)
        except StoreUnavailable as outage:
            return [results.get(place, outage) for place in range(len(commands))]
        return [results[place] for place in range(len(commands))]

    def _play_together(self, commands: Sequence[Command]) -> dict[int, Answer]:
        """Try the first command of each game, all in one append. Return the answers by place."""
        firsts = {it.game_id: place for place, it in reversed(list(enumerate(commands)))}
        updates = {}
        for place in sorted(firsts.values()):
            with suppress(RequestError):
                updates[place] = _update_for(commands[place])
        try:
            outcomes = self.writer.try_together(list(updates.values()))
        except Exception as error:
            if is_outage(error):
                raise
            return {}  # one game is at fault, and `play` will show which
        return {
            place: self.queries.snapshot_with_opening(commands[place].caller, *outcome)
            for place, outcome in zip(updates, outcomes, strict=True)
            if outcome
        }

    def _answer_or_refusal(self, command: Command, arrived: Timestamp) -> Answer | Exception:
        try:
            return self.play(command, arrived)
        except Exception as error:
            if is_outage(error):
                raise
            return error


def _with_fingerprint(command: Command) -> Command:
    """Give a command one fingerprint for all attempts, so that it is stored only once."""
    if command.caller.request:
        return command
    return command._replace(caller=command.caller._replace(request=RequestFingerprint.random()))


def _update_for(command: Command) -> Update:
    game_id, caller, move = command.game_id, command.caller, dict(command.body)
    step, expected_seq = move.pop("step", None), move.pop("expected_seq", None)
    signed = move.pop("signed", None)
    if signed and signed.get("key") and step is None:
        raise invalid("step", "a signed command must name the step that it answers")

    def act(referee: Referee) -> None:
        seat = caller.require_seat(referee.table)
        referee.check_guards(step, expected_seq)
        if move["type"] == "resign":
            referee.resign(seat)
        else:
            referee.move(seat, move)

    request = SignedRequest(caller.require_player().name, move, signed)
    return Update(game_id, caller, act, request.check)
