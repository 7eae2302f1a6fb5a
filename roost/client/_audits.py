"""The methods of `Client` for replays, audits and disputes."""

from collections.abc import Mapping
from typing import Any, cast

from roost.client import shapes
from roost.client._base import BaseClient
from roost.client._requests import game_path, without_none


class AuditMethods(BaseClient):
    def replay(self, game_id: str) -> dict[str, Any]:
        """A finished game's whole log. Saved as JSON, it is what `roost verify` reads."""
        return cast(dict[str, Any], self._connection.call("GET", game_path(game_id, "/replay")))

    def evidence(self, game_id: str) -> dict[str, Any]:
        """A finished game's signatures. Save them beside replay NAME.json as NAME.evidence.json."""
        return cast(dict[str, Any], self._connection.call("GET", game_path(game_id, "/evidence")))

    def verify(self, replay: Mapping[str, Any]) -> shapes.Report:
        """Ask the server to audit a replay. To audit without trusting it, run `roost verify`."""
        return cast(
            shapes.Report, self._connection.call("POST", "/v1/replays/verify", dict(replay))
        )

    def public_keys(self) -> list[shapes.PublicKey]:
        """The keys that sign receipts and replays."""
        return list(self._connection.call("GET", "/v1/keys")["keys"])

    def dispute(self, game_id: str, reason: str, *, seq: int | None = None) -> shapes.Dispute:
        """Dispute an event (the newest, unless given) of a game in which you have a seat."""
        body = without_none(reason=reason, seq=seq)
        return cast(
            shapes.Dispute, self._connection.call("POST", game_path(game_id, "/disputes"), body)
        )

    def disputes(self, game_id: str) -> list[shapes.Dispute]:
        """The disputes that were filed about a game."""
        return list(self._connection.call("GET", game_path(game_id, "/disputes"))["disputes"])
