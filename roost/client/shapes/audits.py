"""Types of answers: audits. `./run generate` writes this file; do not edit it."""

from typing import Any, Literal, TypedDict

from roost.client.shapes.games import Result


class PublicKey(TypedDict):
    key: str
    algorithm: str
    since: str


class Problem(TypedDict):
    seq: int | None
    detail: str


class SeatVerdict(TypedDict):
    seat: int
    name: str
    kind: Literal["player", "bot"]
    key: str | None
    stand_ins: list[int]
    proved: list[str]
    unproved: list[str]


class Remark(TypedDict):
    seq: int
    kind: str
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
    replay_valid: bool
    answers: int
    ignored: list[str]
    signed: int
    cautions: list[str]
    seats: list[SeatVerdict]
    remarks: list[Remark]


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
    players: list[str | None]
    report: dict[str, Any]
    story: dict[str, Any]
