"""Examples for the OpenAPI document, taken from real games so that they cannot go stale."""

from collections.abc import Iterator
from random import Random
from typing import Any

from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.timestamps import add_millis
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import redact_event, snapshot

_BEGAN = "2026-12-25T10:00:00.000Z"
_NAMES = ("ada", "bo", "cy", "di")
_GAMES_PLAYED = 4


def samples() -> Iterator[Any]:
    """Play a few seeded games, and yield their events, commands, snapshots and views."""
    for game in GAMES.values():
        for number in range(_GAMES_PLAYED):
            yield from _play(game, number)
    yield {"type": "resign"}


def _play(game: Game[Any], number: int) -> Iterator[Any]:
    random = Random(number)
    seed, game_id = random.randbytes(32), random.randbytes(12).hex()
    places: list[Place] = [{"kind": "open", "name": None}] * len(_NAMES)
    created = created_event(game_id, game, places, {}, seed, _BEGAN, creator=_NAMES[0])
    referee = Referee.for_new_game(created, seed)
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
