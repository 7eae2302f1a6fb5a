"""One game of a match, played through the same referee as a game on a server."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.log.schema import by_type, validation_error
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import redact_event, snapshot
from roost.arena.schedule import Match
from roost.bots import Answer, Bot, Position, ask, penalty

_NOW = timestamp(0)
"""Every event has this time, so that a log depends on nothing but the seed and the bots."""


class Outcome(NamedTuple):
    """By entrant: its share of the win, its number of faults, and the first of them in words."""

    wins: list[float]
    faults: list[int]
    first_faults: dict[int, str]


def play_game(match: Match, bots: Sequence[Bot], number: int) -> tuple[Outcome, list[Event]]:
    """Play game `number` of a match. Return its outcome and its log."""
    seating = match.seating(number)
    referee = _start_game(match, number, seating)
    rngs = [match.random(number, entrant) for entrant in seating]
    logs: list[list[dict[str, Any]]] = [[] for _ in seating]
    outcome = Outcome([0.0] * len(bots), [0] * len(bots), {})
    # Bots that use the `random` module rather than `position.random` repeat too.
    random.setstate(match.random(number, "module").getstate())
    while not referee.table.result:
        seat = referee.table.wait.seats[0]
        entrant = seating[seat]
        logs[seat] += _new_events(referee, seat, len(logs[seat]))
        position = Position(dict(snapshot(referee.table, seat, _NOW)), logs[seat][:], rngs[seat])
        move, fault = _validated(ask(bots[entrant], position), referee, seat)
        if fault:
            outcome.faults[entrant] += 1
            outcome.first_faults.setdefault(entrant, str(fault))
        if move["type"] == "resign":
            referee.resign(seat)
        else:
            referee.move(seat, move)
    winners = referee.table.result["winners"]
    for seat in winners:
        outcome.wins[seating[seat]] = 1 / len(winners)
    return outcome, referee.events


def _start_game(match: Match, number: int, seating: list[int]) -> Referee:
    game, seed = GAMES[match.game], match.deal_seed(number)
    places = [match.place(entrant) for entrant in seating]
    options = {**game.fair_options, "move_seconds": None, "bot_delay_ms": 0}
    created = created_event(match.game_id(number), game, places, options, seed, _NOW)
    referee = Referee.for_new_game(created, seed)
    for place in places:
        if place["kind"] == "reserved" and place["name"]:
            referee.join(place["name"])
    return referee


def _new_events(referee: Referee, seat: int, after: int) -> list[dict[str, Any]]:
    """The events that a seat has not seen yet, copied so that a bot cannot change the log."""
    events = [redact_event(referee.table.game, event, seat) for event in referee.events[after:]]
    copies: list[dict[str, Any]] = orjson.loads(orjson.dumps(events))
    return copies


def _validated(answer: Answer, referee: Referee, seat: int) -> Answer:
    """Treat a bad optional field or an unknown one as a fault, since a server would refuse it."""
    shape = by_type(referee.table.game.shapes.move).get(answer.move["type"])
    if shape and (reason := validation_error(answer.move, shape, answer.move["type"])):
        before = snapshot(referee.table, seat, _NOW)
        return penalty(f"returned a move that is not valid: {reason}", before)
    return answer
