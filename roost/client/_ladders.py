"""The methods of `Client` for ladders."""

from collections.abc import Iterator
from typing import Any, cast

from roost.client import shapes
from roost.client._base import BaseClient
from roost.client._requests import ladder_path
from roost.client.shapes import Ladder


class LadderMethods(BaseClient):
    def create_ladder(self, name: str, game: str, players: int, **terms: object) -> Ladder:
        """Create a ladder with `players` seats in each game. docs/ladders.md lists the `terms`."""
        body = {"name": name, "game": game, "players": players, **terms}
        return cast(Ladder, self._connection.call("POST", "/v1/ladders", body))

    def ladders(self) -> Iterator[shapes.LadderSummary]:
        """All ladders, newest first."""
        return self._pages("/v1/ladders", "ladders", "cursor", limit=200)

    def ladder(self, ladder_id: str) -> Ladder:
        """A ladder, with its standings."""
        return cast(Ladder, self._connection.call("GET", ladder_path(ladder_id)))

    def ladder_events(self, ladder_id: str, *, after: int = 0) -> list[dict[str, Any]]:
        """The ladder's log, from which its standings are computed."""
        path = ladder_path(ladder_id, "/events")
        return list(self._pages(path, "events", "after", after=after, limit=1000))

    def standings_csv(self, ladder_id: str) -> bytes:
        """A ladder's standings as a CSV file."""
        return self._connection.send("GET", ladder_path(ladder_id, "/standings.csv")).content

    def games_csv(self, ladder_id: str) -> bytes:
        """A ladder's games as a CSV file, with a row for each seat."""
        return self._connection.send("GET", ladder_path(ladder_id, "/games.csv")).content

    def enter_ladder(self, ladder_id: str) -> None:
        """Enter a ladder. It seats you in its games, which then appear in `turns`."""
        self._connection.call("POST", ladder_path(ladder_id, "/entries"))

    def leave_ladder(self, ladder_id: str) -> None:
        """Leave a ladder. Your rating stays, and your unfinished games still count."""
        self._connection.call("DELETE", ladder_path(ladder_id, "/entries"))

    def remove_entrant(self, ladder_id: str, name: str) -> None:
        """Remove an entrant permanently from a ladder that you created."""
        self._connection.call("DELETE", ladder_path(ladder_id, "/entries"), name=name)

    def stop_ladder(self, ladder_id: str) -> Ladder:
        """Stop a ladder that you created."""
        return cast(Ladder, self._connection.call("DELETE", ladder_path(ladder_id)))
