"""The methods of `Client` for creating and watching games."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Unpack

from roost.client import _streams, shapes
from roost.client._entrant import EntrantMethods
from roost.client._requests import filter_query, game_path
from roost.client.shapes import Event, Snapshot


class GameMethods(EntrantMethods):
    def turns(self, *, join: bool = True) -> Iterator[Snapshot]:
        """Yield a snapshot whenever one of your games awaits you or ends. It never stops.

        A turn comes again if the server has lost your move, in a fail-over or a restore.
        A ladder's games are joined for you. With `join=False` they are yielded instead, with
        `join_by`, so that another thread can give them to `join_ladder_game`.
        """
        found = _streams.turns(self._connection, self._fetch_game, self._answered)
        yield from self._attend_turns(found, join)

    def rules(self) -> dict[str, shapes.Rules]:
        """The games that are played here, by name."""
        return {game["name"]: game for game in self._connection.call("GET", "/v1/rules")["games"]}

    def create_game(
        self, game: str, seats: Sequence[Mapping[str, str]], **options: object
    ) -> Snapshot:
        """Create a game. Each seat is `{}`, `{"player": NAME}` or `{"bot": NAME}`.

        Creating a game does not seat you: call `join`.
        """
        body = {"game": game, "seats": list(map(dict, seats)), "options": options}
        return self._call_for_snapshot("POST", "/v1/games", body)

    def games(self, **filters: Unpack[shapes.Filters]) -> Iterator[shapes.GameSummary]:
        """Games that are not private, newest first."""
        return self._pages("/v1/games", "games", "cursor", limit=200, **filter_query(filters))

    def game(self, game_id: str, *, at: int | None = None) -> Snapshot:
        """The game as you may see it: now, or just after the event of seq `at`."""
        snapshot = self._fetch_game(game_id, at=at)
        return self._attend(snapshot) if at is None else snapshot

    def wait(self, game_id: str, after: int, *, seconds: float = 30) -> Snapshot:
        """Wait up to `seconds` for an event newer than `after`, and return the snapshot."""
        path = game_path(game_id)
        return self._attend(
            self._call_for_snapshot("GET", path, after=after, wait=seconds, held_for=seconds)
        )

    def cancel(self, game_id: str) -> Snapshot:
        """Cancel a waiting game that you created."""
        return self._call_for_snapshot("DELETE", game_path(game_id))

    def rematch(self, game_id: str) -> Snapshot:
        """Create a finished game's rematch, or get the one that exists. Then call `join`."""
        return self._call_for_snapshot("POST", game_path(game_id, "/rematch"))

    def events(self, game_id: str, *, after: int = 0) -> list[Event]:
        """The log so far, as you may see it."""
        path = game_path(game_id, "/events")
        return list(self._pages(path, "events", "after", after=after, limit=1000))

    def follow(self, game_id: str, *, after: int = 0) -> Iterator[Event]:
        """Yield each event once and in order, as it happens, until the game ends.

        If the server's log goes back, in a fail-over or a restore, the events begin again at seq 1.
        """
        return _streams.events(self._connection, game_path(game_id, "/stream"), after)
