"""Sends a player's requests, checks each answer, and keeps the evidence. See docs/evidence.md."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from roost.client import _checks
from roost.client._checks import Answer, Contradiction
from roost.client._connection import Connection
from roost.client._crypto import PlayerKey, player_key
from roost.client._errors import Mismatch, Refused
from roost.client._home import Home
from roost.client._pins import Pins
from roost.client._requests import game_path

_SENT_FIELDS = ("seen", "key", "replaces", "signature")

_log = logging.getLogger("roost.client")


class SeatRequest(NamedTuple):
    """A body to post, the statement that it makes, and the check of its answer."""

    body: Mapping[str, Any]
    sent: Mapping[str, Any]
    check: Callable[[Answer], None]

    @property
    def game_id(self) -> str:
        return str(self.sent["game"])


class AnswerChecker:
    def __init__(self, connection: Connection, home: Home, token: Callable[[], str | None]) -> None:
        self.home = home
        self._connection, self._token = connection, token
        self._pins: dict[str | None, Pins] = {}
        self._commitments: dict[str, str] = {}  # by game, the hash of its `created`
        self._warned: set[str] = set()

    @property
    def pins(self) -> Pins:
        token = self._token()
        if token not in self._pins:
            pins = Pins(self.home, self._connection.url, token and token.strip(), self.fetch_keys)
            self._pins.setdefault(token, pins)
        return self._pins[token]

    def key_of(self, name: str) -> PlayerKey:
        return player_key(self.home.secret(), name)

    def commitment(self, game_id: str) -> Answer | None:
        """Fetch and open a table's commitment. Return None if the server is of release 1.0."""
        path = game_path(game_id, "/commitment")
        try:
            answer: Answer = self._connection.call("GET", path)
        except Refused as error:
            if error.code != "not_found":
                raise
            # Either the route or the game is missing. For a missing game, this call is refused too.
            snapshot = self._connection.call("GET", game_path(game_id))
            if "seat_key" in snapshot:
                answer = self._connection.call("GET", path)
            elif self.pins.keys:
                raise self._mismatch(
                    game_id, "the server gives no commitment, as it used to"
                ) from None
            else:
                self.warn_once(
                    f"{self._connection.url} signs no commitments and takes no signatures."
                )
                return None
        with self._checking(game_id, None, answer):
            _checks.check_receipt_proof(answer, game_id, self.pins.trusts)
            _checks.check_commitment(answer, game_id)
        return answer

    def save_commitment(self, game_id: str, commitment: Answer) -> None:
        """Save a commitment before entropy is sent. Refuse it if the game has had another."""
        receipt = commitment["receipt"]
        saved = (line.get("receipt", {}) for line in self.home.read_record(game_id))
        hashes = {each["hash"] for each in saved if each.get("seq") == 1}
        if receipt["hash"] not in hashes:
            self.home.add_to_record(game_id, {"receipt": receipt})
        if {*hashes, self._commitments.setdefault(game_id, receipt["hash"])} != {receipt["hash"]}:
            problem = "the game's commitment changed after your entropy was sent"
            raise self._mismatch(game_id, problem, None, commitment)

    def sign(self, facts: Mapping[str, Any], seen: Answer, seat_key: str | None) -> dict[str, Any]:
        """Turn the facts of a request into a statement, if its seat has a key."""
        if seat_key is None:
            return dict(facts)
        key = self.key_of(facts["name"])
        replaces = None if key.public == seat_key else seat_key
        if replaces:
            self.warn_once(
                f"{facts['name']} joined with a key that is not from {self.home.folder}. Play goes "
                "on, but an audit cannot prove these moves. Copy player.key from the other device."
            )
        head = {"seq": seen["seq"], "hash": seen["hash"]}
        return key.sign({**facts, "seen": head, "replaces": replaces})

    def send(self, route: str, request: SeatRequest) -> Any:
        """Post a request to one of its game's routes, and return the answer once it is checked."""
        body = self.note_sent(request)
        try:
            answer = self._connection.call("POST", game_path(request.game_id, route), body)
        except Refused as error:
            self.note_refusal(request, error)
            raise
        self.check_answer(request, answer)
        return answer

    def note_sent(self, request: SeatRequest) -> Mapping[str, Any]:
        """Record a request that is about to be sent. Return its body, with its signature."""
        body, sent, _ = request
        if sent["name"] is not None:
            self.home.add_to_record(request.game_id, {"sent": sent})
        if "signature" in sent:
            return {**body, "signed": {field: sent[field] for field in _SENT_FIELDS}}
        return body

    def note_refusal(self, request: SeatRequest, refusal: Refused) -> None:
        if refusal.note:
            self.home.add_to_record(request.game_id, {"note": refusal.note})

    def check_answer(self, request: SeatRequest, answer: Answer) -> None:
        """Record an answer's receipts, and raise `Mismatch` if it contradicts the request."""
        game_id, sent = request.game_id, request.sent
        with self._checking(game_id, sent, answer):
            if "opened" in answer or self.pins.keys or "signature" in sent:
                _checks.check_receipt_proof(answer, game_id, self.pins.trusts)
                receipt, opened = answer["receipt"], answer["opened"]
                receipts = [receipt] if opened == receipt else [opened, receipt]
                self.home.add_to_record(game_id, *({"receipt": each} for each in receipts))
                request.check(answer)
            elif "receipt" in answer:
                self.home.add_to_record(game_id, {"receipt": answer["receipt"]})

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", message)

    def ladder_mismatch(
        self, ladder_id: str, game_id: str, problem: str, checkpoints: list[str]
    ) -> Mismatch:
        server = {"url": self._connection.url, "keys": self.pins.keys}
        evidence = {"problem": problem, **server, "ladder": ladder_id, "checkpoints": checkpoints}
        path = self.home.save_mismatch(ladder_id, evidence)
        return Mismatch(game_id, problem, evidence, path)

    def fetch_keys(self) -> list[str]:
        return [entry["key"] for entry in self._connection.call("GET", "/v1/keys")["keys"]]

    @contextmanager
    def _checking(self, game_id: str, sent: Answer | None, answer: Answer) -> Iterator[None]:
        try:
            yield
        except Contradiction as error:
            raise self._mismatch(game_id, str(error), sent, answer) from None
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self._mismatch(game_id, "the answer is malformed", sent, answer) from error

    def _mismatch(
        self, game_id: str, problem: str, sent: Answer | None = None, answer: Answer | None = None
    ) -> Mismatch:
        server = {"url": self._connection.url, "keys": self.pins.keys}
        evidence = {"problem": problem, **server, "sent": sent, "answer": answer}
        return Mismatch(game_id, problem, evidence, self.home.save_mismatch(game_id, evidence))
