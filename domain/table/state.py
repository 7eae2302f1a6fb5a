"""A table, as the fold of its log: seats, the current wait, the game's state and the result."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, Literal, NamedTuple

from domain.games.interface import Game, Viewer, put
from domain.log.chain import Event, fact_of
from domain.log.events import Created, Moved, Result
from domain.log.timestamps import Timestamp
from domain.table.versions import implied_options, rules_of

Status = Literal["waiting", "running", "finished"]
SeatKind = Literal["open", "reserved", "player", "bot"]


class Seat(NamedTuple):
    kind: SeatKind
    name: str | None
    entropy: str | None = None
    has_moved: bool = False
    timeouts: int = 0  # in a row
    left_at: int | None = None  # the seq at which it left


class Wait(NamedTuple):
    step: int = 0
    seats: tuple[int, ...] = ()  # those that have yet to answer
    began: Timestamp = ""
    deadline: Timestamp | None = None
    made_good: Timestamp = ""  # outages before this moment are already in the deadline


class Table(NamedTuple):
    game: Game[Any]
    created: Created
    created_at: Timestamp
    seats: tuple[Seat, ...]
    wait: Wait
    state: Any  # the game's own; None before the start
    result: Result | None
    seq: int
    at: Timestamp
    hash: str

    @property
    def id(self) -> str:
        return self.created["id"]

    @property
    def options(self) -> dict[str, Any]:
        return self.created["options"]

    @property
    def status(self) -> Status:
        if self.result:
            return "finished"
        return "waiting" if self.state is None else "running"

    @property
    def deadline(self) -> Timestamp | None:
        """The clock runs only while a player is awaited: house bots never time out."""
        return self.wait.deadline if self.awaited("player") else None

    def awaited(self, kind: SeatKind) -> list[int]:
        return [seat for seat in self.wait.seats if self.seats[seat].kind == kind]

    def seat_of(self, name: str | None, kind: SeatKind = "player") -> Viewer:
        for number, seat in enumerate(self.seats):
            if seat.name == name and seat.kind == kind:
                return number
        return None


def begin(event: Event) -> Table:
    """Make a table from a log's first event. Raise `TooNew` if it needs a newer Roost."""
    created: Created = fact_of(event)
    game, at = rules_of(created), event["at"]
    created["options"] = {**created["options"], **implied_options(game, created["options"])}
    seats = tuple(Seat(place["kind"], place["name"]) for place in created["seats"])
    return Table(game, created, at, seats, Wait(), None, None, 1, at, event["hash"])


def evolve(table: Table, event: Event) -> Table:
    """Apply one event of a sound log. Nothing is judged here; that is the referee's work."""
    game, created, created_at, seats, wait, state, result, _, _, _ = table
    data: Any = event["data"]
    seq, at = event["seq"], event["at"]
    match event["type"]:
        case "moved":
            state = game.play(state, data["seat"], data["move"])
            seats, wait = _tally(seats, data), _wait_after(game, wait, data)
        case "awaited":
            wait = Wait(data["step"], tuple(data["seats"]), at, data["deadline"], at)
        case "joined":
            seats = put(seats, data["seat"], Seat("player", data["name"], data["entropy"]))
        case "unseated":
            place = created["seats"][data["seat"]]
            seats = put(seats, data["seat"], Seat(place["kind"], place["name"]))
        case "started":
            state = game.setup(len(seats), created["options"])
        case "extended":
            wait = wait._replace(deadline=data["deadline"], made_good=data["until"])
        case "left":
            for seat in data["seats"]:
                seats = put(seats, seat, seats[seat]._replace(left_at=seq))
        case "finished":
            result = {"winners": data["winners"], "ranks": data["ranks"], "reason": data["reason"]}
            wait = Wait(wait.step)
        case _:
            state = game.evolve(state, fact_of(event))
    return Table(game, created, created_at, seats, wait, state, result, seq, at, event["hash"])


def fold(events: Iterable[Event]) -> Table:
    rest = iter(events)
    first = next(rest)
    return reduce(evolve, rest, begin(first))


def _tally(seats: tuple[Seat, ...], moved: Moved) -> tuple[Seat, ...]:
    number = moved["seat"]
    seat = seats[number]
    if moved["by"] == "timeout":
        return put(seats, number, seat._replace(timeouts=seat.timeouts + 1))
    if moved["by"] != "absence" and (seat.timeouts or not seat.has_moved):
        return put(seats, number, seat._replace(timeouts=0, has_moved=True))
    return seats


def _wait_after(game: Game[Any], wait: Wait, moved: Moved) -> Wait:
    """Close the wait, unless the game lets the other awaited seats still answer after this move."""
    if moved["move"]["type"] in game.keeps_wait_open:
        return wait._replace(seats=tuple([seat for seat in wait.seats if seat != moved["seat"]]))
    return Wait(wait.step)
