"""The analysis of a finished game. A chance is a share of the win, from 0 to 1."""

from typing import Any, Literal, TypedDict


class SeatAnalysis(TypedDict):
    """One seat's game. Its first chance, plus `luck`, less `cost`, plus `rest`, is its result."""

    seat: int
    luck: float
    cost: float
    rest: float
    decisions: int
    mistakes: int
    fortune: Literal["lucky", "unlucky", "even"]
    summary: str


class Chances(TypedDict):
    """Each seat's chance of winning after one event, judged with every hand open."""

    seq: int
    seats: list[float]


class AnalysedDecision(TypedDict):
    """A move, judged by what its seat knew after event `seq`. The move itself is the next event."""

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
    """What the cards of one event gave each seat, beside the mean of all that could have come."""

    seq: int
    luck: list[float]
    notable: bool


class Analysis(TypedDict):
    """How much of a game was luck, and how much was skill. It is an estimate, not a verdict."""

    id: str
    game: str
    summary: str
    summary_seat: int | None
    noise: float
    seats: list[SeatAnalysis]
    chances: list[Chances]
    decisions: list[AnalysedDecision]
    draws: list[AnalysedDraw]
