"""Reads a game's stream and a player's. After a reconnect, nothing is missed or repeated."""

from collections.abc import Callable, Iterator

from roost.client._connection import CONNECTED, Connection
from roost.client.shapes import Event, Snapshot


def events(connection: Connection, path: str, after: int) -> Iterator[Event]:
    """Yield a game's events after seq `after`, up to the one that finishes it."""

    def resume_query() -> dict[str, int]:
        return {"after": after}

    for event in connection.stream(path, resume_query):
        if event is not CONNECTED:
            after = event["seq"]
            yield event
            if event["type"] == "finished":
                return


def turns(connection: Connection, fetch_game: Callable[[str], Snapshot]) -> Iterator[Snapshot]:
    """Yield a snapshot for each of a player's turns, and for each game that ends.

    After a reconnect the server repeats the open turns, which are dropped here. It does not
    mention games that ended meanwhile, so those are fetched with `fetch_game`.
    """
    steps: dict[str, int] = {}  # by unfinished game, the step last given
    caught_up: set[str] = set()
    for snapshot in connection.stream("/v1/me/stream"):
        if snapshot is CONNECTED:
            ended = [game for game in map(fetch_game, list(steps)) if game["result"]]
            caught_up = {game["id"] for game in ended}
            for game in ended:
                del steps[game["id"]]
                yield game
        elif snapshot["id"] in caught_up:
            continue
        elif snapshot["result"]:
            steps.pop(snapshot["id"], None)
            yield snapshot
        elif steps.get(snapshot["id"]) != snapshot["step"]:
            steps[snapshot["id"]] = snapshot["step"]
            yield snapshot
