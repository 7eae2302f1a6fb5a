"""The two streams, resumed so that nothing is missed and nothing comes twice."""

from collections.abc import Callable, Iterator

from roost.client._wire import OPENED, Wire
from roost.client.shapes import Event, Snapshot


def events(wire: Wire, path: str, after: int) -> Iterator[Event]:
    def resuming() -> dict[str, int]:
        return {"after": after}

    for event in wire.stream(path, resuming):
        if event is not OPENED:
            after = event["seq"]
            yield event
            if event["type"] == "finished":
                return


def turns(wire: Wire, look: Callable[[str], Snapshot]) -> Iterator[Snapshot]:
    """On connecting, the server repeats the open waits, and says nothing of games that ended."""
    steps: dict[str, int] = {}  # by unfinished game, the step last given
    caught_up: set[str] = set()
    for shown in wire.stream("/v1/me/stream"):
        if shown is OPENED:
            ended = [game for game in map(look, list(steps)) if game["result"]]
            caught_up = {game["id"] for game in ended}
            for game in ended:
                del steps[game["id"]]
                yield game
        elif shown["id"] in caught_up:
            continue
        elif shown["result"]:
            steps.pop(shown["id"], None)
            yield shown
        elif steps.get(shown["id"]) != shown["step"]:
            steps[shown["id"]] = shown["step"]
            yield shown
