"""Moves in many games with one request, and gets the next turns with the answers."""

import secrets
import time
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, Protocol

from roost.client._connection import BATCH_PATH, Connection, refusal_of
from roost.client._entrant import Entrant
from roost.client._errors import Mismatch, Refused, Unreachable, is_temporary
from roost.client._seats import SeatRequest, Seats, command_for
from roost.client.shapes import Snapshot

Choice = tuple[Mapping[str, Any], Mapping[str, Any]]
"""A snapshot, and the move chosen from it."""
Outcome = Snapshot | Refused

_MOST_COMMANDS = 64
_MOST_FOLLOWED = 500
_POLL_SECONDS = 0.1
_IN_A_TURN = {"id", "step", "result", "you", "ladder"}
_FOR_ONE_MOVE = ("too_large", "bad_json")
"""The refusals of a whole batch that one of its moves can cause."""


class EventKeeper(Protocol):
    """Keeps games' events, so that the newer ones can come with each turn."""

    def wanted(self) -> Mapping[str, int]:
        """Return, by game, the seq after which its events are wanted."""

    def add(self, game_id: str, events: list[Any]) -> None: ...


class Played(NamedTuple):
    """`answers` has a snapshot or a refusal for each move. `turns` are as from `Client.turns`."""

    answers: list[Outcome]
    turns: list[Snapshot]


class _Move(NamedTuple):
    choice: Choice
    request: SeatRequest
    item: Mapping[str, Any]  # of a batch's `commands`


class Batches:
    def __init__(self, connection: Connection, seats: Seats, entrant: Entrant) -> None:
        self._connection, self._seats, self._entrant = connection, seats, entrant
        self._takes_batches = True  # a server of release 1.0 does not
        self.event_keeper: EventKeeper | None = None
        self._following: dict[str, int | None] = {}  # by game, the step of an unanswered turn

    def play(self, choices: list[Choice], wait: float, join: bool) -> Played:
        self._entrant.stop_background_joins()
        answers = []
        while len(choices) > _MOST_COMMANDS:
            answers += self._play_batch(choices[:_MOST_COMMANDS], 0).answers
            del choices[:_MOST_COMMANDS]
        # Turns count as given only at the end. Until then, each request brings them all again.
        last = self._play_batch(choices, wait)
        noted = list(map(self._seats.note_snapshot, last.turns))
        turns = list(self._entrant.join_or_check_turns(noted, join))
        for snapshot in last.turns:
            if snapshot["result"]:
                self._following.pop(snapshot["id"], None)
            else:
                self._following[snapshot["id"]] = snapshot["step"]
        return Played(answers + last.answers, turns)

    def _play_batch(self, choices: Sequence[Choice], wait: float) -> Played:
        for snapshot, _ in choices:
            # A turn that has come since stays with the caller, and is not asked for again.
            if self._following.get(snapshot["id"]) in (None, snapshot["step"]):
                self._following[snapshot["id"]] = None
        if self._takes_batches and all(self._seats.can_sign_from(it) for it, _ in choices):
            try:
                return self._play_together(choices, wait)
            except Refused as error:
                if error.code == "not_found":
                    self._takes_batches = False
                elif error.code not in _FOR_ONE_MOVE:
                    raise
        answers = [self._move_alone(choice) for choice in choices]
        if self._takes_batches:
            return Played(answers, self._send([], 0 if choices else wait).turns)
        return Played(answers, self._poll_for_turns(wait))

    def _play_together(self, choices: Sequence[Choice], wait: float) -> Played:
        """Send moves, and send again those that were refused only for the moment."""
        moves = list(map(self._prepare, choices))
        answers, turns = self._send(moves, wait)
        back_off = self._connection.new_backoff()
        while again := {place: it for place, it in enumerate(answers) if is_temporary(it)}:
            try:
                back_off(next(iter(again.values())))
            except (Refused, Unreachable):
                break  # the caller's patience has run out, and it gets the refusals
            new_answers, turns = self._send([moves[place] for place in again], 0)
            for place, answer in zip(again, new_answers, strict=True):
                answers[place] = answer
        return Played(answers, turns)

    def _prepare(self, choice: Choice) -> _Move:
        request = self._seats.prepare(choice[0], command_for(*choice))
        command = request.signed_body()
        item = {"game": choice[0]["id"], "key": secrets.token_urlsafe(16), "command": command}
        return _Move(choice, request, item)

    def _send(self, moves: Sequence[_Move], wait: float) -> Played:
        """Post moves once. Return their checked answers, and the turns that were not given."""
        following = dict(islice(self._following.copy().items(), _MOST_FOLLOWED))
        body = {"commands": [move.item for move in moves], "following": following, "wait": wait}
        if wanted := self.event_keeper and self.event_keeper.wanted():
            body["events_after"] = dict(islice(wanted.items(), _MOST_FOLLOWED))
        try:
            batch = self._connection.call("POST", BATCH_PATH, body, held_for=wait)
        except Refused as refusal:
            for move in moves:
                self._seats.record_refusal(move.request, refusal)
            raise
        try:
            answers, turns = list(map(_outcome_in, batch["results"])), batch["turns"]
            if len(answers) != len(moves) or not all(it.keys() >= _IN_A_TURN for it in turns):
                raise ValueError("a result, or a turn's field, is missing")
            for game_id in batch["unknown"]:
                self._following.pop(game_id, None)
            for game_id, events in batch.get("events", {}).items():
                if self.event_keeper:
                    self.event_keeper.add(game_id, events)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self._connection.not_roost("a batch in a way that makes no sense") from error
        return Played(self._checked(moves, answers), turns)

    def _checked(self, moves: Sequence[_Move], answers: Sequence[Outcome]) -> list[Outcome]:
        """Check each answer. A mismatch is raised last, so that all the evidence is kept."""
        checked, mismatches = [], []
        for (choice, request, _), answer in zip(moves, answers, strict=True):
            self._seats.answered.add(choice[0]["id"], choice[0]["step"])
            try:
                if not isinstance(answer, Refused):
                    self._seats.accept(request, answer)
                elif answer.field == "signed":
                    answer = self._move_alone(choice)  # the snapshot was not this player's own
                else:
                    self._seats.record_refusal(request, answer)
            except Mismatch as mismatch:
                mismatches.append(mismatch)
            checked.append(answer)
        if mismatches:
            raise mismatches[0]
        return checked

    def _move_alone(self, choice: Choice) -> Outcome:
        try:
            return self._seats.move(*choice)
        except Refused as refusal:
            return refusal

    def _poll_for_turns(self, wait: float) -> list[Snapshot]:
        """Get the turns from a server that takes no batches."""
        until = time.monotonic() + wait
        while True:
            games = {game["id"]: game for game in self._connection.call("GET", "/v1/me")["games"]}
            others = map(self._connection.game, self._following.keys() - games.keys())
            turns = list(filter(self._is_new_turn, (*games.values(), *others)))
            if turns or time.monotonic() >= until:
                return turns
            time.sleep(_POLL_SECONDS)

    def _is_new_turn(self, snapshot: Snapshot) -> bool:
        is_new = self._following.get(snapshot["id"]) != snapshot["step"]
        return bool(snapshot["result"]) or (is_new and snapshot["you"] in snapshot["awaiting"])


def _outcome_in(result: Mapping[str, Any]) -> Outcome:
    if "problem" in result:
        return refusal_of(result["problem"], result.get("retry_after"))
    answer: Snapshot = result["answer"]
    return answer
