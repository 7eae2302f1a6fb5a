"""Types of answers: games. `./run generate` writes this file; do not edit it."""

from typing import Any, Literal, NotRequired, TypedDict

from roost.evidence.protocol.signatures import Receipt as Receipt


class Rules(TypedDict):
    name: str
    title: str
    summary: str
    min_seats: int
    max_seats: int
    options: dict[str, Any]
    commands: list[str]
    bots: list[str]
    all_bots: list[str]


class Seat(TypedDict):
    seat: int
    name: str | None
    kind: Literal["open", "reserved", "player", "bot"]


class Result(TypedDict):
    winners: list[int]
    ranks: list[int]
    reason: str


class GameSummary(TypedDict):
    id: str
    game: str
    status: Literal["waiting", "running", "finished"]
    created_at: str
    creator: str | None
    commitment: str
    options: dict[str, Any]
    ladder: str | None
    rematch_of: str | None
    seats: list[Seat]
    result: Result | None
    voided: NotRequired[bool]


class Event(TypedDict):
    seq: int
    type: str
    at: str
    data: dict[str, Any]
    hash: str


class Snapshot(GameSummary):
    rules: NotRequired[int]
    seq: int
    hash: str
    step: int
    turn: int
    now: str
    you: int | None
    awaiting: list[int]
    left: list[int]
    deadline: str | None
    legal: list[dict[str, Any]]
    default_move: NotRequired[dict[str, Any] | None]
    view: dict[str, Any] | None
    seat_key: NotRequired[str | None]
    join_by: NotRequired[str]
    invite: NotRequired[str]
    declined_by: NotRequired[int]
    receipt: NotRequired[Receipt]
    events: NotRequired[list[Event]]
    prev: NotRequired[str]
    salts: NotRequired[list[str | None]]
    opened: NotRequired[Receipt]


class Hint(TypedDict):
    step: int
    move: dict[str, Any]
    why: str
    chance: float
