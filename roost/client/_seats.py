"""Acts for a player's seats: signs each request, records it, and has its answer checked."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._errors import Mismatch, Refused
from roost.client._join_entropy import JoinEntropy
from roost.client._own_clock import Stopwatch
from roost.client._records import GameRecords
from roost.client._requests import again_if_stale, game_path, without_none
from roost.client._seat_watch import SeatWatch
from roost.client._streams import AnsweredSteps
from roost.client.shapes import Snapshot
from roost.evidence.protocol import answers
from roost.evidence.protocol.answers import Answer
from roost.evidence.protocol.committed_entropy import committed_entropy
from roost.evidence.protocol.player_keys import PlayerKey, player_key
from roost.evidence.protocol.record_lines import head_of
from roost.evidence.protocol.seat_keys import bound_key

_JOIN_ATTEMPTS = 3
"""Each attempt to join shows the server one more deal to choose from."""
_NEEDED_TO_SIGN = {"you", "seats", "seq", "hash"}
_SIGNED_FIELDS = ("seen", "key", "replaces", "signature")


class SeatRequest(NamedTuple):
    """A body to post, the statement that it makes, the check of its answer, and its age."""

    body: Mapping[str, Any]
    sent: Mapping[str, Any]
    check: Callable[[Answer], None]
    stopwatch: Stopwatch | None  # None if the request can cause no event

    def signed_body(self) -> Mapping[str, Any]:
        if "signature" not in self.sent:
            return self.body
        return {**self.body, "signed": {field: self.sent[field] for field in _SIGNED_FIELDS}}


class Seats:
    def __init__(
        self, connection: Connection, checker: AnswerChecker, records: GameRecords
    ) -> None:
        self._connection, self._checker, self._records = connection, checker, records
        self.answered = AnsweredSteps()
        self.ladders_played: set[str | None] = set()
        self._names: dict[str | None, str | None] = {}  # by token
        self.entropy = JoinEntropy(connection, checker, records)
        self._watch = SeatWatch(connection, records, checker.warn_once)

    def join(
        self, game_id: str, seat: int | None, entropy: str | None, sign: bool | None
    ) -> Snapshot:
        commitment = self._checker.commitment
        return again_if_stale(
            lambda: self.join_table(game_id, commitment(game_id), seat, entropy, sign),
            _JOIN_ATTEMPTS,
        )

    def join_table(
        self,
        game_id: str,
        commitment: Answer | None,
        seat: int | None = None,
        text: str | None = None,
        sign: bool | None = None,
    ) -> Snapshot:
        """Join under a commitment that has been checked. `text` is the player's own entropy."""
        if commitment is None or commitment["name"] is None:
            entropy = self.entropy.choose_without_commitment(game_id, text)
            body = without_none(seat=seat, entropy=entropy)
            answer = self._connection.call("POST", game_path(game_id, "/join"), body)
            return self._records.keep_receipt(answer)
        self._checker.save_commitment(game_id, commitment)
        name = self._names[self._connection.token] = commitment["name"]
        key = player_key(self._checker.home.secret(), name)
        ladder = commitment["events"][0]["data"].get("ladder")  # unlike `entry_key`, it is signed
        if ladder and commitment.get("entry_key") == key.key and (text, sign) == (None, None):
            return self._join_as_entered(game_id, commitment, key)
        entropy, seat_key, is_disputed = self.entropy.choose(game_id, commitment, seat, text, sign)
        asked = _as_the_server_reads_it(without_none(seat=seat, entropy=entropy))
        facts = _facts(game_id, name, asked.get("seat"), 0, {"type": "join", "entropy": entropy})
        sent = self._sign(facts, commitment["opened"], seat_key)
        self._records.add_join(sent, commitment["receipt"], is_complete=sign or is_disputed)
        return self._post_join(asked, sent, commitment)

    def _join_as_entered(self, game_id: str, commitment: Answer, key: PlayerKey) -> Snapshot:
        """Join a ladder's game with the entropy that the entry's key has fixed.

        There is no other, so every attempt is the very same request.
        """
        created = commitment["receipt"]
        proof = key.prove_entropy(created["hash"])
        entropy = committed_entropy(key.key, created["hash"], proof)
        facts = _facts(game_id, commitment["name"], None, 0, {"type": "join", "entropy": entropy})
        sent = self._sign(facts, created, key.key)
        self._records.add_join(sent, created, is_complete=False)
        body = {"entropy": entropy, "proof": proof}
        return self._post_join(body, sent, commitment)

    def _post_join(self, body: Answer, sent: Answer, commitment: Answer) -> Snapshot:
        may_be_own = partial(self.entropy.may_be_own, sent["game"], sent["name"])
        check = partial(answers.check_join, commitment=commitment, sent=sent, may_be_own=may_be_own)
        is_seated = answers.seating_of(sent["name"], commitment["events"])
        return self._post(
            "/join", SeatRequest(body, sent, check, None if is_seated else Stopwatch())
        )

    def note_snapshot(self, snapshot: Snapshot) -> Snapshot:
        """Have a snapshot watched, which the server has just given to this player."""
        with suppress(LookupError, TypeError):  # a spectator has no seat
            self._names[self._connection.token] = snapshot["seats"][snapshot["you"]]["name"]  # type: ignore[index]
        self._watch.note_snapshot(snapshot)
        return snapshot

    def leave(self, game_id: str) -> Snapshot:
        def attempt() -> Snapshot:
            lobby = self._checker.commitment(game_id)
            joined = lobby and answers.seating_of(lobby["name"], lobby["events"])
            if not lobby or not joined:
                answer: Snapshot = self._connection.call("DELETE", game_path(game_id, "/join"))
                return answer
            seated = joined["data"]
            facts = _facts(game_id, seated["name"], seated["seat"], 0, {"type": "leave"})
            sent = self._sign(facts, lobby["opened"], bound_key(seated["entropy"]))
            self._records.add_command(sent)
            request = SeatRequest({}, sent, lambda it: answers.check_command(it, sent), Stopwatch())
            left = self._post("/leave", request)
            self._watch.forget(game_id, seated["seat"])
            return left

        return again_if_stale(attempt)

    def move(self, snapshot: Mapping[str, Any], move: Mapping[str, Any]) -> Snapshot:
        try:
            body = command_for(snapshot, move)
            if self.can_sign_from(snapshot):
                try:
                    return self._post("/commands", self.prepare(snapshot, body))
                except Refused as error:
                    if error.field != "signed":
                        raise
            # The snapshot may be another player's, so it does not say how to sign.
            return self._post("/commands", self.prepare(self._own_snapshot(snapshot["id"]), body))
        finally:
            self.answered.add(snapshot["id"], snapshot["step"])

    def resign(self, game_id: str) -> Snapshot:
        def attempt() -> Snapshot:
            snapshot = self._own_snapshot(game_id)
            body = {"type": "resign", "step": snapshot["step"]}
            return self._post("/commands", self.prepare(snapshot, body))

        return again_if_stale(attempt)

    def can_sign_from(self, snapshot: Mapping[str, Any]) -> bool:
        """Say whether a snapshot tells how to sign for the player's seat.

        The server refuses a signature for another's seat. It may take a move with no signature,
        so a snapshot with no key must be known to be the player's own.
        """
        if not snapshot.keys() >= _NEEDED_TO_SIGN or snapshot["you"] is None:
            return False
        if "seat_key" not in snapshot:
            return not self._checker.pins.keys  # a server of release 1.0
        name = snapshot["seats"][snapshot["you"]]["name"]
        return bool(snapshot["seat_key"] or name == self._names.get(self._connection.token))

    def prepare(self, snapshot: Mapping[str, Any], body: dict[str, Any]) -> SeatRequest:
        """Sign and record a move or a resignation that is about to be sent."""
        game_id, seat = snapshot["id"], snapshot["you"]
        command = {k: v for k, v in body.items() if k not in ("step", "expected_seq", "signed")}
        name = None if seat is None else snapshot["seats"][seat]["name"]
        facts = _facts(game_id, name, seat, body["step"], command)
        sent = self._sign(facts, snapshot, snapshot.get("seat_key"))
        if name is not None:
            self._records.add_command(sent)
        self.ladders_played.add(snapshot.get("ladder"))
        held = self._records.receipts.get(game_id)

        def check(answer: Answer) -> None:
            # An unsigned move may have been chosen from another player's snapshot.
            answers.check_command(answer, sent if "key" in sent else sent | {"seat": answer["you"]})
            if held and answer["events"][0]["seq"] <= held["seq"]:
                self._checker.warn_once(
                    f"The log of game {game_id} has gone back on its receipt for event "
                    f"{held['seq']}, which is kept in {self._checker.home.record_file(game_id)}."
                )

        return SeatRequest(body, sent, check, Stopwatch())

    def accept(self, request: SeatRequest, answer: Snapshot) -> Snapshot:
        """Check the answer to a request, and keep its receipt."""
        try:
            self._checker.check_answer(request.sent, answer, request.check)
        except Mismatch:
            self._records.mark_complete(request.sent["game"])
            self._record_failure(request, "mismatch")
            raise
        self.note_snapshot(answer)
        if "opened" in answer and request.stopwatch:
            is_join = request.sent["command"].get("type") == "join"
            event = answer["events"][-1 if is_join else 0]
            if not is_join or event["data"].get("entropy") == request.body["entropy"]:
                self._watch.note_own_event(answer, event, request.stopwatch)
        return self._records.keep_receipt(answer)

    def record_refusal(self, request: SeatRequest, refusal: Refused) -> None:
        self.entropy.note_refusal(request.sent["game"])
        self._record_failure(request, refusal.code)
        if refusal.note:
            self._checker.home.add_to_record(request.sent["game"], {"note": refusal.note})

    def _record_failure(self, request: SeatRequest, code: str) -> None:
        # A move that was chosen from another player's snapshot is signed in their name.
        if request.sent["name"] == self._names.get(self._connection.token):
            guard = {"expected_seq": True} if "expected_seq" in request.body else {}
            self._records.add_failure({**request.sent, **guard}, code)

    def _post(self, route: str, request: SeatRequest) -> Snapshot:
        path = game_path(request.sent["game"], route)
        try:
            answer = self._connection.call("POST", path, request.signed_body())
        except Refused as error:
            self.record_refusal(request, error)
            raise
        return self.accept(request, answer)

    def _own_snapshot(self, game_id: str) -> Snapshot:
        return self.note_snapshot(self._connection.game(game_id))

    def _sign(self, facts: dict[str, Any], seen: Answer, seat_key: str | None) -> dict[str, Any]:
        """Add what was seen to a request's facts. Make them a statement, if its seat has a key."""
        facts = {**facts, "seen": head_of(seen)}
        if seat_key is None:
            return facts
        home = self._checker.home
        key = player_key(home.secret(), facts["name"])
        replaces = None if key.key == seat_key else seat_key
        if replaces:
            self._checker.warn_once(
                f"{facts['name']} joined with a key that is not from {home.folder}. Play goes "
                "on, but an audit cannot prove these moves. Copy player.key from the other device."
            )
        signed: dict[str, Any] = key.sign("statement", {**facts, "replaces": replaces})
        return signed


def command_for(snapshot: Mapping[str, Any], move: Mapping[str, Any]) -> dict[str, Any]:
    return _as_the_server_reads_it({**move, "step": snapshot["step"]})


def _facts(
    game_id: str, name: str | None, seat: int | None, step: int, command: dict[str, Any]
) -> dict[str, Any]:
    return {"game": game_id, "name": name, "seat": seat, "step": step, "command": command}


def _as_the_server_reads_it(body: Mapping[str, Any]) -> dict[str, Any]:
    """Make a body plain JSON in which 1.0 is 1, so that both sides sign the same bytes."""

    def number(text: str) -> float:
        return int(value) if (value := float(text)).is_integer() else value

    plain: dict[str, Any] = json.loads(json.dumps(body), parse_float=number)
    return plain
