"""A table's state, computed from its log: seats, the current wait, the game and the result."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, Literal, NamedTuple

from domain.games.interface import Game, Viewer, put
from domain.log.chain import Event, fact_of
from domain.log.events import Created, Moved, Result
from domain.log.timestamps import Timestamp
from domain.table.policies import Policy, policy_of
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
    """One period in which the game waits for moves. `step` numbers these periods from 1."""

    step: int = 0
    seats: tuple[int, ...] = ()  # those that have yet to answer
    began: Timestamp = ""
    deadline: Timestamp | None = None
    extended_until: Timestamp = ""  # the deadline already allows for outages before this time


class Table(NamedTuple):
    """The state after one event. `seq`, `at` and `hash` are that event's."""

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
    def policy(self) -> Policy:
        return policy_of(self.created)

    @property
    def status(self) -> Status:
        if self.result:
            return "finished"
        return "waiting" if self.state is None else "running"

    @property
    def deadline(self) -> Timestamp | None:
        """The time at which the awaited players time out, or None. House bots never time out."""
        deadline = self.wait.deadline
        return deadline if deadline and self.awaited("player") else None

    def awaited(self, kind: SeatKind) -> list[int]:
        """Return the awaited seats of one kind."""
        return [seat for seat in self.wait.seats if self.seats[seat].kind == kind]

    def seat_of(self, name: str | None, kind: SeatKind = "player") -> Viewer:
        """Return the number of the seat that has this name and kind, or None."""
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
    return Table(
        game=game,
        created=created,
        created_at=at,
        seats=seats,
        wait=Wait(),
        state=None,
        result=None,
        seq=1,
        at=at,
        hash=event["hash"],
    )


def evolve(table: Table, event: Event) -> Table:
    """Apply one event. It is not checked: the referee did that when it made the event."""
    game, created, created_at, seats, wait, state, result, _, _, _ = table
    data: Any = event["data"]
    seq, at = event["seq"], event["at"]
    match event["type"]:
        case "moved":
            state = game.play(state, data["seat"], data["move"])
            seats, wait = _count_timeouts(seats, data), _wait_after(game, wait, data)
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
            wait = wait._replace(deadline=data["deadline"], extended_until=data["until"])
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
    """Compute a table from its log, by applying each event in turn."""
    rest = iter(events)
    first = next(rest)
    return reduce(evolve, rest, begin(first))


def _count_timeouts(seats: tuple[Seat, ...], moved: Moved) -> tuple[Seat, ...]:
    """Update the mover's count of timeouts in a row. A move of their own resets it."""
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
        seats = tuple([seat for seat in wait.seats if seat != moved["seat"]])
        return Wait(wait.step, seats, wait.began, wait.deadline, wait.extended_until)
    return Wait(wait.step)
