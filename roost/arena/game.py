"""One game of a match, played through the same referee as a game on a server."""

import random
import time
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from domain.bots import HOUSE_BOTS
from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.schema import by_type, validation_error
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.results import share_of_win
from domain.table.unchained import UnchainedReferee
from domain.table.views import redact_event, snapshot
from roost.arena.schedule import Match
from roost.bots import Answer, Bot, Fault, ask, penalty, tell
from roost.bots.position import LazyPosition

HOUSE: Mapping[str, Any] = HOUSE_BOTS
"""The house bots. Their `Position` is the domain's, which has the same fields as a user's."""

_NOW = timestamp(0)
"""Every event has this time, so that a log depends on nothing but the seed and the bots."""


@dataclass
class SeatOutcome:
    """How one bot did in one game.

    `win` is its share of the win, and `faults` includes `timeouts`. `errors` is the start of what
    it wrote to standard error, if that was collected. `luck` is the winning chance that the cards
    gave it, or 0 if that was not measured. It `missed` a game in which it failed at every move, and
    that was decided by forfeits.
    """

    entrant: int
    win: float = 0.0
    rank: int = 0
    faults: int = 0
    timeouts: int = 0
    forfeited: bool = False
    first_fault: str | None = None
    forfeit: str | None = None  # the problem that made it forfeit
    end_problem: str | None = None  # what went wrong when it was told how the game ended
    errors: str = ""
    seconds: float = field(default=0.0, compare=False)
    luck: float = 0.0
    missed: bool = False

    def count(self, fault: Fault) -> None:
        self.faults += 1
        self.timeouts += fault.timed_out
        if fault.forfeits:
            self.forfeit = fault.problem
        self.first_fault = self.first_fault or str(fault)


@dataclass
class Outcome:
    """The result of game `number`. `replay` is its replay file's text, if one was asked for."""

    number: int
    seats: list[SeatOutcome]
    replay: str | None = None

    def seat_of(self, entrant: int) -> int:
        return [seat.entrant for seat in self.seats].index(entrant)

    def of(self, entrant: int) -> SeatOutcome:
        return self.seats[self.seat_of(entrant)]


def play_game(
    match: Match, bots: Sequence[Bot], number: int, *, keep_log: bool = True
) -> tuple[Outcome, list[Event]]:
    """Play game `number` of a match. Return its outcome and its log.

    Without `keep_log`, the log may lack its hashes.
    """
    seating = match.seating(number)
    is_house = [bots[entrant] in HOUSE.values() for entrant in seating]
    kind = UnchainedReferee if all(is_house) and not keep_log else Referee
    places = [match.place(it, is_house=own) for it, own in zip(seating, is_house, strict=True)]
    referee = _start_game(kind, match, number, places)
    rngs = [match.random(number, entrant) for entrant in seating]
    logs: list[list[dict[str, Any]]] = [[] for _ in seating]
    seats = [SeatOutcome(entrant) for entrant in seating]
    answered: set[int] = set()
    if not all(is_house):  # so that a bot that uses the `random` module repeats too
        random.setstate(match.random(number, "module").getstate())

    def position_of(seat: int) -> LazyPosition:
        events = partial(_events_up_to, referee, seat, logs[seat], referee.table.seq)
        seen: Any = snapshot(referee.table, seat, _NOW)
        return LazyPosition.of(seen, events, rngs[seat])

    while not (table := referee.table).result:
        seat = table.wait.seats[0]
        position = position_of(seat)
        bot, began = bots[seating[seat]], time.perf_counter()
        if is_house[seat]:  # it needs no guard: the referee checks every move anyway
            move, fault = bot(position), None
        else:
            move, fault = _validated(ask(bot, position), referee, seat)
        seats[seat].seconds += time.perf_counter() - began
        if fault:
            seats[seat].count(fault)
        else:
            answered.add(seat)
        if move["type"] == "resign":
            referee.resign(seat)
            seats[seat].forfeited = True
        else:
            referee.move(seat, move)
    result, is_walkover = table.result, sum(not own.forfeited for own in seats) == 1
    for seat, rank in enumerate(result["ranks"]):
        if seats[seat].faults and seat not in answered:
            seats[seat].missed = seats[seat].forfeited or is_walkover
        seats[seat].rank = rank
        seats[seat].win = share_of_win(result, seat)
        if not is_house[seat]:
            final = position_of(seat)
            final.snapshot["result"] = deepcopy(result)  # a bot may change what it is given
            seats[seat].end_problem = tell(bots[seating[seat]], final)
    return Outcome(number, seats), referee.events


def save_replay(match: Match, outcome: Outcome, folder: Path) -> None:
    """Move a game's replay out of its outcome and into a file."""
    text, outcome.replay = outcome.replay, None
    if text:
        (folder / f"{match.game_id(outcome.number)}.json").write_text(text, encoding="utf-8")


def _start_game(kind: type[Referee], match: Match, number: int, places: list[Place]) -> Referee:
    game, seed = GAMES[match.game], match.deal_seed(number)
    options = {**game.fair_options, "move_seconds": None, "bot_delay_ms": 0}
    created = created_event(match.game_id(number), game, places, options, seed, _NOW)
    referee = kind.for_new_game(created, seed)
    for place in places:
        if place["kind"] == "reserved" and place["name"]:
            referee.join(place["name"])
    return referee


def _events_up_to(
    referee: Referee, seat: int, known: list[dict[str, Any]], seq: int
) -> list[dict[str, Any]]:
    """A seat's events, copied so that a bot cannot change the log. `known` keeps the copies."""
    new = referee.events[len(known) : seq]
    known += orjson.loads(orjson.dumps([redact_event(referee.table.game, e, seat) for e in new]))
    if known[-1]["type"] == "finished":
        known[-1]["data"]["seed"] = None  # it would give away every card of the deal's other games
    return known[:seq]


def _validated(answer: Answer, referee: Referee, seat: int) -> Answer:
    """Treat a bad optional field or an unknown one as a fault, since a server would refuse it."""
    shape = by_type(referee.table.game.shapes.move).get(answer.move["type"])
    if shape and (reason := validation_error(answer.move, shape, answer.move["type"])):
        before = snapshot(referee.table, seat, _NOW)
        return penalty(f"returned a move that is not valid: {reason}", before)
    return answer
