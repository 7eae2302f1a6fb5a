"""Checks a server's answers, and saves the evidence of a mismatch. See docs/spec/evidence.md."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from roost.client._connection import Connection
from roost.client._errors import Mismatch, Refused
from roost.client._home import Home
from roost.client._pins import Pins
from roost.client._requests import game_path
from roost.evidence.protocol import answers
from roost.evidence.protocol.answers import Answer, Contradiction

_log = logging.getLogger("roost.client")


class AnswerChecker:
    def __init__(self, connection: Connection, home: Home) -> None:
        self._connection, self.home = connection, home
        self._pins: dict[str | None, Pins] = {}
        self._commitments: dict[str, str] = {}  # by game, the hash of its `created`
        self._warned: set[str] = set()

    @property
    def pins(self) -> Pins:
        token = self._connection.token
        if token not in self._pins:
            pins = Pins(self.home, self._connection.url, token and token.strip(), self.fetch_keys)
            self._pins.setdefault(token, pins)
        return self._pins[token]

    def commitment(self, game_id: str) -> Answer | None:
        """Fetch and open a table's commitment. Return None if the server is of release 1.0."""
        path = game_path(game_id, "/commitment")
        try:
            answer: Answer = self._connection.call("GET", path)
        except Refused as error:
            if error.code != "not_found":
                raise
            # Either the route or the game is missing. For a missing game, this call is refused too.
            snapshot = self._connection.game(game_id)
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
            answers.check_receipt_proof(answer, game_id, self.pins.trusts)
            answers.check_commitment(answer, game_id)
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

    def check_answer(self, sent: Answer, answer: Answer, check: Callable[[Answer], None]) -> None:
        """Record an answer's receipts, and raise `Mismatch` if `check` finds a contradiction."""
        game_id = sent["game"]
        with self._checking(game_id, sent, answer):
            if "opened" in answer or self.pins.keys or "signature" in sent:
                answers.check_receipt_proof(answer, game_id, self.pins.trusts)
                receipt, opened = answer["receipt"], answer["opened"]
                receipts = [receipt] if opened == receipt else [opened, receipt]
                self.home.add_to_record(game_id, *({"receipt": each} for each in receipts))
                check(answer)
            elif "receipt" in answer:
                self.home.add_to_record(game_id, {"receipt": answer["receipt"]})

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", message)

    def ladder_mismatch(
        self, ladder_id: str, game_id: str, problem: str, checkpoints: list[str]
    ) -> Mismatch:
        return self._saved(ladder_id, game_id, problem, ladder=ladder_id, checkpoints=checkpoints)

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
        return self._saved(game_id, game_id, problem, sent=sent, answer=answer)

    def _saved(self, file_name: str, game_id: str, problem: str, **details: object) -> Mismatch:
        server = {"url": self._connection.url, "keys": self.pins.keys}
        evidence = {"problem": problem, **server, **details}
        return Mismatch(game_id, problem, evidence, self.home.save_mismatch(file_name, evidence))
