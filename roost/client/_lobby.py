"""The methods of `Client` for finding something to play or to watch."""

import math
import time
from typing import Any, cast

from roost.client import shapes
from roost.client._errors import Refused
from roost.client._requests import game_path, without_none
from roost.client._seats import SeatMethods
from roost.client.shapes import Snapshot

_QUICK_MATCH = "/v1/quick-match"
_ASK_EVERY_SECONDS = 1


class LobbyMethods(SeatMethods):
    def open_tables(self) -> list[shapes.GameSummary]:
        """The public tables with an open seat at which someone is waiting, newest first."""
        return list(self._connection.call("GET", "/v1/open-tables")["games"])

    def quick_match(
        self, game: str, *, house: str | None = None, seconds: float = math.inf
    ) -> Snapshot | None:
        """Sit down with whoever else wants this game, and return the snapshot once it has started.

        If nobody comes within `seconds`, play the house bot `house`; without one, return None.
        """
        give_up = time.monotonic() + seconds
        while True:
            is_late = time.monotonic() >= give_up
            body = without_none(game=game, house=house if is_late else None)
            table = self._connection.call("POST", _QUICK_MATCH, body)["table"]
            if table:
                if (table := self._sit_and_wait(table))["view"]:
                    return table
            elif is_late:
                return self.cancel_quick_match(game)
            else:
                time.sleep(max(min(_ASK_EVERY_SECONDS, give_up - time.monotonic()), 0))

    def cancel_quick_match(self, game: str) -> Snapshot | None:
        """Stop waiting for a quick match. If its game has started already, return that."""
        answer = self._connection.call("DELETE", _QUICK_MATCH, game=game)
        return cast(Snapshot | None, answer["table"])

    def hands(self, game_id: str, *, at: int | None = None) -> list[dict[str, Any]]:
        """Each seat's own view, in a finished game or at a table of house bots alone."""
        return list(self._connection.call("GET", game_path(game_id, "/hands"), at=at)["views"])

    def _sit_and_wait(self, table: Snapshot) -> Snapshot:
        """Join if need be, and give the partner a moment to do the same."""
        try:
            if table["you"] is None:
                table = self.join(table["id"])
        except Refused as error:
            if error.code != "not_running":  # the partner has cancelled it
                raise
        if table["view"]:
            return table
        path = game_path(table["id"])
        return self._call_for_snapshot("GET", path, after=table["seq"], wait=_ASK_EVERY_SECONDS)
