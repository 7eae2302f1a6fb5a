"""The types of the server's answers. They are plain dicts, and may gain fields.

What differs between games (`view`, `options`, a move, an event's `data`) is in /openapi.json.
"""

from typing import Any, Literal, NotRequired, TypedDict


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


class Event(TypedDict):
    seq: int
    type: str
    at: str
    data: dict[str, Any]
    hash: str


class Receipt(TypedDict):
    game: str
    seq: int
    hash: str
    key: str
    signature: str


class Snapshot(GameSummary):
    """A join's answer has a `receipt`; a move's has that and the `events` that it caused."""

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
    view: dict[str, Any] | None
    invite: NotRequired[str]
    receipt: NotRequired[Receipt]
    events: NotRequired[list[Event]]


class Player(TypedDict):
    id: str
    name: str
    bot: bool
    games: list[Snapshot]
    hosted: list[GameSummary]


class PublicKey(TypedDict):
    key: str
    algorithm: str
    since: str


class Rules(TypedDict):
    name: str
    title: str
    summary: str
    min_seats: int
    max_seats: int
    options: dict[str, Any]
    commands: list[str]
    bots: list[str]


class Problem(TypedDict):
    seq: int | None
    detail: str


class Report(TypedDict):
    valid: bool
    problems: list[Problem]
    id: str | None
    game: str | None
    events: int
    key: str | None
    signer: str
    receipts: int
    result: Result | None


class Dispute(TypedDict):
    id: str
    game: str
    seat: int
    name: str
    seq: int
    reason: str
    filed_at: str
    status: Literal["open", "upheld", "rejected"]
    ruling: str | None
    closed_at: str | None
    report: dict[str, Any]
    story: dict[str, Any]


class Standing(TypedDict):
    name: str
    kind: Literal["player", "bot"]
    status: Literal["entered", "left", "benched", "removed"]
    rating: float
    uncertainty: float
    games: int
    wins: float
    games_playing: int


class HeadToHead(TypedDict):
    name: str
    opponent: str
    games: int
    score: float
    low: float
    high: float


class LadderSummary(TypedDict):
    id: str
    name: str
    game: str
    players: int
    games: int
    games_played: int
    move_seconds: int
    concurrency: int
    wait_for_player: bool
    bots: list[str]
    allowed: list[str] | None
    status: Literal["running", "finished", "stopped"]
    creator: str
    created_at: str


class Ladder(LadderSummary):
    standings: list[Standing]
    head_to_head: list[HeadToHead]
    history: list[dict[str, Any]]
    playing: list[str]
    uncounted: list[dict[str, str]]
