"""The methods of `Client` for ladders."""

from collections.abc import Iterator
from typing import Any, Literal, cast

from roost.client import shapes
from roost.client._base import BaseClient
from roost.client._requests import game_path, ladder_path
from roost.client.shapes import Ladder, Ruling


class LadderMethods(BaseClient):
    def create_ladder(self, name: str, game: str, players: int, **terms: object) -> Ladder:
        """Create a ladder with `players` seats in each game. docs/ladders.md lists the `terms`."""
        body = {"name": name, "game": game, "players": players, **terms}
        return cast(Ladder, self._connection.call("POST", "/v1/ladders", body))

    def ladders(self) -> Iterator[shapes.LadderSummary]:
        """All public ladders, newest first."""
        return self._pages("/v1/ladders", "ladders", "cursor", limit=200)

    def my_ladders(self) -> Iterator[shapes.LadderSummary]:
        """The ladders that you created, private ones too, newest first."""
        return self._pages("/v1/me/ladders", "ladders", "cursor", limit=200)

    def edit_ladder(self, ladder_id: str, **terms: object) -> Ladder:
        """Change the terms of a ladder that you created, such as `allowed` or `paused`."""
        return cast(Ladder, self._connection.call("PATCH", ladder_path(ladder_id), terms))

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

    def checkpoint(self, ladder_id: str) -> str:
        """A ladder's checkpoint, unchecked. `check_ladder` checks it, and keeps it."""
        return self._connection.send("GET", ladder_path(ladder_id, "/checkpoint")).text

    def checkpoint_keys(self, ladder_id: str) -> list[str]:
        """The server's keys, as other tools for signed notes need them for this ladder."""
        return self._connection.send("GET", ladder_path(ladder_id, "/checkpoint/keys")).text.split()

    def report_fault(self, snapshot: shapes.Snapshot) -> None:
        """Tell a game's ladder that your bot failed on this snapshot. Do so before you move."""
        path = game_path(snapshot["id"], "/faults")
        self._connection.call("POST", path, {"step": snapshot["step"]})

    def leave_ladder(self, ladder_id: str) -> None:
        """Leave a ladder. Your rating stays, and your unfinished games still count."""
        self._connection.call("DELETE", ladder_path(ladder_id, "/entries"))

    def remove_entrant(self, ladder_id: str, name: str) -> None:
        """Remove an entrant permanently from a ladder that you created."""
        self._connection.call("DELETE", ladder_path(ladder_id, "/entries"), name=name)

    def stop_ladder(self, ladder_id: str) -> Ladder:
        """Stop a ladder that you created."""
        return cast(Ladder, self._connection.call("DELETE", ladder_path(ladder_id)))

    def ladder_disputes(self, ladder_id: str) -> Iterator[shapes.Dispute]:
        """The disputes over the games of a ladder that you created, newest game first."""
        return self._pages(ladder_path(ladder_id, "/disputes"), "disputes", "cursor")

    def rule_on_dispute(
        self, ladder_id: str, dispute_id: str, status: Literal["upheld", "rejected"], ruling: str
    ) -> Ruling:
        """Close a dispute on a ladder that you created. Upholding it voids the game."""
        body = {"dispute": dispute_id, "status": status, "ruling": ruling}
        return cast(Ruling, self._connection.call("POST", ladder_path(ladder_id, "/rulings"), body))

    def rulings(self, ladder_id: str) -> list[Ruling]:
        """The rulings on a ladder's disputes, oldest first."""
        answer = self._connection.call("GET", ladder_path(ladder_id, "/rulings"))
        return cast(list[Ruling], answer["rulings"])
