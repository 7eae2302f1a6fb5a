"""Examples for the OpenAPI document, taken from real games so that they cannot go stale."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.schema import alternatives, validation_error
from domain.log.timestamps import add_millis
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import redact_event, snapshot
from service.api import shapes
from service.api.routes.replays import ReplayFile
from service.api.routing import Route
from service.api.schemas import title_of

_BEGAN = "2026-12-25T10:00:00.000Z"
_NAMES = ("ada", "bo", "cy", "di")
_GAMES_PLAYED = 4

IN_PATHS = {"game": "piou-piou", "name": "heuristic"}
"""Path parameters that work on every server."""

# They have no `step`, which depends on the game. A pass is legal whenever Cluk Cluk awaits you.
_COMMANDS = {"pass, in Cluk Cluk": {"type": "pass"}, "resign": {"type": "resign"}}


def bodies_for(route: Route) -> Mapping[str, Any]:
    """Return a route's example requests, by their titles."""
    if route.body is shapes.AnyCommand:
        return _COMMANDS
    return {"an unsigned replay": _replay()} if route.body is ReplayFile else route.examples


def by_title() -> dict[str, Any]:
    """Return an example of each command, event, snapshot and view, by the name of its schema."""
    unions = [shapes.AnyCommand, shapes.AnyEvent, shapes.AnySnapshot]
    unions += [game.shapes.view for game in GAMES.values()]
    # One sample of each kind is enough to try against every shape.
    kinds = {(s.get("type") or s.get("game"), *s, *s.get("data", ())): s for s in _samples()}
    return {
        title_of(shape): sample
        for union in unions
        for shape in alternatives(union)
        for sample in kinds.values()
        if not validation_error(sample, shape, "")
    }


def _replay() -> dict[str, Any]:
    """Return the shortest replay: that of a cancelled table."""
    referee = _new_table(GAMES["piou-piou"], Random(0))
    referee.cancel()
    named = {"id": referee.table.id, "game": referee.table.game.name}
    unsigned = {"key": None, "signature": None}
    return {"format": "roost-replay", "version": 1, **named, "events": referee.events, **unsigned}


def _samples() -> Iterator[Any]:
    """Play a few seeded games, and yield their events, commands, snapshots and views."""
    for game in GAMES.values():
        for number in range(_GAMES_PLAYED):
            yield from _play(game, number)
    yield {"type": "resign"}


def _new_table(game: Game[Any], random: Random) -> Referee:
    seed, game_id = random.randbytes(32), random.randbytes(12).hex()
    places: list[Place] = [{"kind": "open", "name": None}] * len(_NAMES)
    created = created_event(game_id, game, places, {}, seed, _BEGAN, creator=_NAMES[0])
    return Referee.for_new_game(created, seed)


def _play(game: Game[Any], number: int) -> Iterator[Any]:
    random = Random(number)
    referee = _new_table(game, random)
    referee.join(_NAMES[0])
    referee.unseat(0)
    for name in _NAMES:
        referee.join(name, entropy=f"{name}'s lucky hen")
    referee.set_clock(add_millis(_BEGAN, 9000))
    referee.excuse_outage(add_millis(_BEGAN, 1000), add_millis(_BEGAN, 9000))
    referee.resign(len(_NAMES) - 1)
    while not referee.table.result:
        seat = referee.table.wait.seats[0]
        shown = snapshot(referee.table, seat, _BEGAN)
        if shown["turn"] == 3:
            yield from (shown, shown["view"])
        yield from ({**move, "step": shown["step"]} for move in shown["legal"])
        referee.move(seat, random.choice(shown["legal"]))
    yield from (redact_event(game, event, 0) for event in referee.events)
