"""Types of answers: analysis. `./run generate` writes this file; do not edit it."""

from typing import Any, Literal, TypedDict


class SeatAnalysis(TypedDict):
    seat: int
    luck: float
    cost: float
    rest: float
    decisions: int
    mistakes: int
    fortune: Literal["lucky", "unlucky", "even"]
    summary: str


class Chances(TypedDict):
    seq: int
    seats: list[float]


class AnalysedDecision(TypedDict):
    seq: int
    turn: int
    seat: int
    by: Literal["player", "bot", "timeout"]
    choices: int
    move: dict[str, Any]
    best: dict[str, Any]
    chance: float
    cost: float
    mistake: bool


class AnalysedDraw(TypedDict):
    seq: int
    luck: list[float]
    notable: bool


class Analysis(TypedDict):
    id: str
    game: str
    summary: str
    summary_seat: int | None
    noise: float
    seats: list[SeatAnalysis]
    chances: list[Chances]
    decisions: list[AnalysedDecision]
    draws: list[AnalysedDraw]
