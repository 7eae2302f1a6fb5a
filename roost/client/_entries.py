"""Signs a player's entries and withdrawals, and keeps the receipts. See docs/spec/ladder-log.md."""

from collections.abc import Mapping
from typing import Any

from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._requests import again_if_stale, ladder_path, without_none
from roost.evidence.protocol.entries import signed_terms
from roost.evidence.protocol.player_keys import PlayerKey, player_key
from roost.evidence.protocol.signatures import is_signed


class Entries:
    """A server of release 1.1 or earlier takes no signatures, so there these are sent unsigned."""

    def __init__(self, connection: Connection, checker: AnswerChecker) -> None:
        self._connection, self._checker = connection, checker
        self._names: dict[str | None, str] = {}  # by token

    def key(self) -> PlayerKey:
        return player_key(self._checker.home.secret(), self._name())

    def enter(
        self, ladder_id: str, version: str | None, code: str | None, joins: bool | None
    ) -> str:
        """Enter a ladder, and return the player's name. `joins` is None for a 1.0 server."""

        def attempt() -> str:
            signed = self._sign(ladder_id, "enter", version, bool(joins))
            body = without_none(version=version, code=code, joins=joins, signed=signed)
            entry = self._connection.call("POST", ladder_path(ladder_id, "/entries"), body or None)
            if signed:
                self._keep_receipt(ladder_id, entry.get("receipt"), signed["key"])
            return str(entry["name"])

        return again_if_stale(attempt)

    def withdraw(self, ladder_id: str) -> None:
        def attempt() -> None:
            if signed := self._sign(ladder_id, "withdraw", None, False):
                path = ladder_path(ladder_id, "/withdrawals")
                self._connection.call("POST", path, {"signed": signed})
            else:
                self._connection.call("DELETE", ladder_path(ladder_id, "/entries"))

        again_if_stale(attempt)

    def _sign(
        self, ladder_id: str, act: str, version: str | None, joins: bool
    ) -> dict[str, Any] | None:
        """Return the `signed` of a request, on the ladder's terms as they are now."""
        ladder = self._connection.call("GET", ladder_path(ladder_id))
        if "signed_entries" not in ladder:
            self._checker.warn_once(f"{self._connection.url} takes no signed entries.")
            return None
        if ladder["signed_entries"] and not (home := self._checker.home).has_saved_secret():
            raise OSError(
                f"this ladder takes only the key that you first enter with, and none can be saved "
                f"in {home.folder}; set ROOST_HOME to a folder that you can write"
            )
        request = {"ladder": ladder_id, "name": self._name(), "act": act, "version": version}
        facts = {"joins": joins, "terms": signed_terms(ladder), "seen": ladder["seq"]}
        statement = self.key().sign("entry", request | facts)
        return {field: statement[field] for field in ("terms", "seen", "key", "signature")}

    def _keep_receipt(self, ladder_id: str, receipt: Any, key: str) -> None:
        expected = {"ladder": ladder_id, "name": self._name(), "entry_key": key}
        fits = isinstance(receipt, Mapping) and expected.items() <= receipt.items()
        if not (
            fits and is_signed("entered", receipt) and self._checker.pins.trusts(receipt["key"])
        ):
            problem = "it gives no signed receipt for your entry and its key"
            raise self._checker.ladder_mismatch(ladder_id, "", problem, [])
        home = self._checker.home
        # Release 1.1's verifier can read the line only if it has `checkpoints`.
        home.add_lines(home.ladder_file(ladder_id), {"entry": receipt, "checkpoints": []})

    def _name(self) -> str:
        if entrant := self._connection.entrant:
            return entrant[1]
        if (token := self._connection.token) not in self._names:
            self._names[token] = self._connection.call("GET", "/v1/me")["name"]
        return self._names[token]
