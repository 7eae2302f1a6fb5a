"""The methods of `Client` that act for a seat. They sign each request and check its answer."""

import json
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from roost.client import _checks
from roost.client._base import BaseClient
from roost.client._checker import SeatRequest
from roost.client._crypto import bound_key
from roost.client._errors import Refused
from roost.client._requests import game_path, without_none
from roost.client.shapes import Snapshot

_ATTEMPTS = 20
_NEEDED_TO_SIGN = {"you", "seats", "seq", "hash"}


class SeatMethods(BaseClient):
    def join(
        self,
        game_id: str,
        *,
        seat: int | None = None,
        entropy: str | None = None,
        sign: bool | None = None,
    ) -> Snapshot:
        """Take a seat, once the server has signed its commitment. It is safe to repeat.

        The seat gets your key and random entropy, which goes into every shuffle. If you give
        `entropy`, it is logged as it is, which leaves no room for a key; with `sign=True` it is
        mixed in instead. With `sign=False` the seat has no key, and takes unsigned commands.
        """
        signs = entropy is None if sign is None else sign
        return _again_if_stale(lambda: self._join(game_id, seat, entropy, signs))

    def leave(self, game_id: str) -> Snapshot:
        """Give your seat back, while the game is waiting."""
        return _again_if_stale(lambda: self._leave(game_id))

    def move(self, snapshot: Mapping[str, Any], move: Mapping[str, Any]) -> Snapshot:
        """Play a move chosen from `snapshot`. It is refused as stale if that step has passed."""
        try:
            return self._move(snapshot, command_for(snapshot, move))
        finally:
            self._answered.add(snapshot["id"], snapshot["step"])

    def resign(self, game_id: str) -> Snapshot:
        """Leave a running game. It need not be your turn."""

        def attempt() -> Snapshot:
            snapshot = self._call_for_snapshot("GET", game_path(game_id))
            return self._command(snapshot, {"type": "resign", "step": snapshot["step"]})

        return _again_if_stale(attempt)

    def _join(self, game_id: str, seat: int | None, entropy: str | None, signs: bool) -> Snapshot:
        return self._join_table(game_id, self._checker.commitment(game_id), seat, entropy, signs)

    def _join_table(
        self,
        game_id: str,
        commitment: _checks.Answer | None,
        seat: int | None = None,
        entropy: str | None = None,
        signs: bool = True,
    ) -> Snapshot:
        checker = self._checker
        if commitment is None or commitment["name"] is None:
            entropy = secrets.token_hex(16) if entropy is None else entropy
            body = without_none(seat=seat, entropy=entropy)
            return self._call_for_snapshot("POST", game_path(game_id, "/join"), body)
        checker.save_commitment(game_id, commitment)
        name, created = commitment["name"], commitment["events"][0]
        key = checker.key_of(name)
        if signs or entropy is None:
            entropy = key.entropy(created["hash"], entropy or "")
        entropy = key.binding(entropy) if signs else entropy
        earlier = _checks.seating_of(name, commitment["events"])
        if earlier and earlier["data"]["entropy"] != entropy:
            checker.warn_once(f"You already have a seat in game {game_id}, with other entropy.")
        asked = _as_the_server_reads_it(without_none(seat=seat, entropy=entropy))
        facts = _facts(game_id, name, asked.get("seat"), 0, {"type": "join", "entropy": entropy})
        sent = checker.sign(facts, commitment["opened"], key.public if signs else None)
        request = SeatRequest(
            asked, sent, lambda answer: _checks.check_join(answer, commitment, sent)
        )
        return self._keep_receipt(checker.send("/join", request))

    def _leave(self, game_id: str) -> Snapshot:
        checker = self._checker
        lobby = checker.commitment(game_id)
        joined = lobby and _checks.seating_of(lobby["name"], lobby["events"])
        if not lobby or not joined:
            return self._call_for_snapshot("DELETE", game_path(game_id, "/join"))
        seated = joined["data"]
        facts = _facts(game_id, seated["name"], seated["seat"], 0, {"type": "leave"})
        sent = checker.sign(facts, lobby["opened"], bound_key(seated["entropy"]))
        request = SeatRequest({}, sent, lambda answer: _checks.check_command(answer, sent))
        return self._keep_receipt(checker.send("/leave", request))

    def _move(self, snapshot: Mapping[str, Any], body: dict[str, Any]) -> Snapshot:
        if can_sign_from(snapshot):
            try:
                return self._command(snapshot, body)
            except Refused as error:
                if error.field != "signed":
                    raise
        # The snapshot is not this player's own, so it does not say how to sign.
        return self._command(self._call_for_snapshot("GET", game_path(snapshot["id"])), body)

    def _command(self, snapshot: Mapping[str, Any], body: dict[str, Any]) -> Snapshot:
        request = self._signed_command(snapshot, body)
        return self._keep_receipt(self._checker.send("/commands", request))

    def _signed_command(self, snapshot: Mapping[str, Any], body: dict[str, Any]) -> SeatRequest:
        game_id, seat, checker = snapshot["id"], snapshot["you"], self._checker
        command = {k: v for k, v in body.items() if k not in ("step", "expected_seq", "signed")}
        name = None if seat is None else snapshot["seats"][seat]["name"]
        facts = _facts(game_id, name, seat, body["step"], command)
        sent = checker.sign(facts, snapshot, snapshot.get("seat_key"))
        held = self.receipts.get(game_id)

        def check(answer: _checks.Answer) -> None:
            # An unsigned move may have been chosen from another player's snapshot.
            _checks.check_command(answer, sent if "key" in sent else sent | {"seat": answer["you"]})
            if held and answer["events"][0]["seq"] <= held["seq"]:
                checker.warn_once(
                    f"The log of game {game_id} has gone back on its receipt for event "
                    f"{held['seq']}, which is kept in {self.record_file(game_id)}."
                )

        return SeatRequest(body, sent, check)


def can_sign_from(snapshot: Mapping[str, Any]) -> bool:
    """Return whether a snapshot is a seat's own, and so says how to sign for that seat."""
    return snapshot.keys() >= _NEEDED_TO_SIGN and snapshot["you"] is not None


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


def _again_if_stale(attempt: Callable[[], Snapshot]) -> Snapshot:
    """Repeat a request that is wanted whatever has happened since the game was read."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt()
        except Refused as error:
            if error.code != "stale":
                raise
    return attempt()
