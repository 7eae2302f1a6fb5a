"""What a game must provide. All that games share (seats, clocks, leaving) is the table's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from domain.log.chain import Event, Fact
from domain.log.randomness import Randomness

S = TypeVar("S")
T = TypeVar("T")

Move = Mapping[str, Any]
"""A command without its guards, such as `{"type": "steal", "target": 1}`. Moves are public."""

Viewer = int | None
"""A seat, or None for a spectator."""


@dataclass(frozen=True)
class Position:
    """All that a bot gets: what its seat may see, and randomness unrelated to the game's seed."""

    snapshot: Mapping[str, Any]
    events: Sequence[Event]
    random: Random


Bot = Callable[[Position], Move]


@dataclass(frozen=True)
class Shapes:
    """The types, as TypedDicts or unions of them, from which validation and OpenAPI are made."""

    options: Any
    move: Any
    fact: Any
    view: Any


@dataclass(frozen=True, kw_only=True)
class Lookahead(Generic[S]):
    """How the `search` bot thinks ahead in a game."""

    instinct: Callable[[S, int], Sequence[Move]]
    """The moves that `heuristic` likes best for a seat. In a playout every seat makes one."""
    worth: Callable[[S, int], float]
    """How well a seat stands. A lead of 1 over the only rival is odds of e to 1 on winning."""
    turns: Mapping[int, int]
    """By the number of seats, how many turns a playout lasts."""
    playouts: Mapping[int, int]
    """By the number of seats, how many playouts a move gets: about 100 ms at most."""


@dataclass(frozen=True, kw_only=True)
class Game(Generic[S]):
    """A game is pure functions over an immutable state `S`."""

    name: str
    title: str
    summary: str
    seats: range
    shapes: Shapes

    settle: Callable[[Any, int], Mapping[str, Any]]
    """(options asked for, seats) → the options to store, defaults included."""
    fair_options: Mapping[str, Any]
    """The options under which ladders and the arena play."""
    setup: Callable[[int, Any], S]
    """(seats, stored options) → the state before any shuffle."""

    awaited: Callable[[S], tuple[int, ...]]
    legal_moves: Callable[[S, int], Sequence[Move]]
    """The one definition of legality. Moves carry only their required fields."""
    default_move: Callable[[S, int], Move]
    objection: Callable[[S, int, Any], str]
    """Why an awaited seat may not make a move, from nothing but what that seat knows."""
    blanks: Mapping[str, Mapping[str, Any]]
    """By type of move, its optional fields and what they are when left out."""

    play: Callable[[S, int, Any], S]
    """Apply a legal move, unchecked."""
    advance: Callable[[S, Randomness], Fact | None]
    """What the table does next unasked; None while it awaits a move or is over."""
    evolve: Callable[[S, Any], S]
    """Apply a fact that `advance` gave. It neither judges nor shuffles."""

    turn: Callable[[S], int]
    ending: Callable[[S], str | None]
    """The reason why the game is over, if it is."""
    scores: Callable[[S], Sequence[tuple[int, ...]]]
    """By seat; higher ranks better."""

    view: Callable[[S, Viewer], Mapping[str, Any]]
    redact: Callable[[Any, Viewer], Fact]

    tell_move: Callable[[Any, int, Sequence[str]], str]
    """(move, seat, names) → what the seat did, as a phrase that follows its name."""
    tell: Callable[[Any, Sequence[str]], str]
    """(fact, whole or redacted; names) → a sentence."""

    imagine: Callable[[Position], Iterator[S]]
    """Without end, states drawn by lot from those that fit what an awaited seat knows."""
    heuristic: Bot
    lookahead: Lookahead[S]


build = tuple.__new__
"""`build(State, fields)` makes a NamedTuple at a fraction of the cost of `_replace`."""


def put(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    """A copy of a by-seat tuple with one seat's value changed."""
    changed = list(values)
    changed[seat] = value
    return tuple(changed)


def without(cards: tuple[T, ...], *played: T) -> tuple[T, ...]:
    """The cards that remain; of equal cards, the oldest goes."""
    kept = list(cards)
    for card in played:
        kept.remove(card)
    return tuple(kept)
