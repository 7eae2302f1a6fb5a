"""The methods of `Client` for looking back: own games and disputes, profiles, replays in bulk."""

from collections.abc import Iterator
from typing import Any, Unpack, cast

from roost.client import shapes
from roost.client._base import BaseClient
from roost.client._requests import filter_query, player_path


class HistoryMethods(BaseClient):
    def my_games(self, **filters: Unpack[shapes.Filters]) -> Iterator[shapes.GameSummary]:
        """The games in which you have a seat, private ones too, newest first."""
        return self._pages("/v1/me/games", "games", "cursor", limit=200, **filter_query(filters))

    def my_disputes(self) -> Iterator[shapes.DisputeSummary]:
        """The disputes that you have filed, with their rulings."""
        return self._pages("/v1/me/disputes", "disputes", "cursor", limit=200)

    def profile(self, name: str) -> shapes.Profile:
        """A player's record in public games, and their ladders."""
        return cast(shapes.Profile, self._connection.call("GET", player_path(name)))

    def replays(
        self, *, evidence: bool = False, **filters: Unpack[shapes.Filters]
    ) -> Iterator[dict[str, Any]]:
        """The replays of the public, finished games that match, newest first.

        With `evidence`, a game's evidence file comes before its replay, if it has one. A broken
        download is resumed. A game that the server cannot read has only `id` and `error`.
        """
        query = filter_query(filters) | {"evidence": evidence}
        files = {}  # by format: after a break, the evidence may come again
        for document in self._connection.lines("/v1/replays", lambda: query):
            files[document.get("format")] = document
            if document.get("format") != "roost-evidence":
                query["cursor"] = document["id"]
                yield from files.values()
                files.clear()
