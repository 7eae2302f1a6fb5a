"""What a game must provide, and what it may. Seats, clocks and leaving belong to the table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, NamedTuple, Never, TypedDict, TypeVar

from domain.games.narration import Narration
from domain.log.chain import Event, Fact
from domain.log.events import TableFact
from domain.log.randomness import Randomness
from domain.log.schema import by_type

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


class NoOptions(TypedDict):
    """This game has no options of its own."""


@dataclass(frozen=True, kw_only=True)
class Shapes:
    """A game's types, as TypedDicts or unions of them. Validation and OpenAPI use them."""

    move: Any
    view: Any
    fact: Any = Never
    options: Any = NoOptions


@dataclass(frozen=True, kw_only=True)
class SearchSupport(Generic[S]):
    """What the `search` bot needs in order to think ahead in a game."""

    sample_states: Callable[[Position], Iterator[S]]
    """Yield random states, without end, that fit what an awaited seat knows."""
    rollout_policy: Callable[[S, int], Sequence[Move]]
    """The best-looking moves for a seat. In a playout, each seat picks one of them at random."""
    evaluate: Callable[[S, int], float]
    """How well a seat stands. A lead of 1 over the only rival is odds of e to 1 on winning."""
    turns: Mapping[int, int]
    """How many turns a playout lasts, by the number of seats."""
    playouts: Mapping[int, int]
    """How many playouts one decision gets, by the number of seats: about 100 ms at most."""


class Draw(NamedTuple, Generic[S]):
    """Some cards that were taken at random from a pile, all at once."""

    pile: Sequence[Any]
    cards: tuple[Any, ...]
    after: Callable[[tuple[Any, ...]], S]
    """The state that would have followed any such cards."""


Inputs = tuple[Sequence[int], Sequence[Sequence[int]]]
"""A state as small whole numbers: those of the whole table, and those of each seat."""


@dataclass(frozen=True, kw_only=True)
class Evaluator(Generic[S]):
    """What is needed to estimate a game's winning chances.

    docs/reference/evaluator.md describes it.
    """

    weights: str
    """The network's file in domain/analysis/weights, which `python -m training` writes."""
    table_inputs: Mapping[str, int]
    seat_inputs: Mapping[str, int]
    """Each input's name, and how many values it has. They are in the order of `inputs`."""
    inputs: Callable[[S, int | None], Inputs]
    """Describe what a seat knows, or with None every hand. It never reads the order of a pile."""
    draws: Callable[[S, Any], Iterable[Draw[S]]]
    """The random draws, if any, by which a fact follows from a state."""
    settle: Callable[[S], S]
    """Apply what must follow from a state before anyone moves or draws."""
    noise: float
    """A smaller loss of winning chance may be the evaluator's own error, so it is no mistake."""
    gentleness: float
    """The loss, in log-odds, that makes `gentle` e times less likely to choose a move."""
    can_judge: Callable[[S], bool] = lambda state: True
    """False where the inputs leave out something that matters, so that no move is a mistake."""


@dataclass(frozen=True, kw_only=True)
class Arranger(Generic[S]):
    """What is needed to set out a game from a description, such as a hand and a score."""

    situation: Any
    """The description's type, as a TypedDict."""
    arrange: Callable[[S, int, Any, Randomness], tuple[S, Sequence[Fact]]]
    """(the state from `setup`, seat, description, randomness) → a state that awaits the seat, and
    the earlier facts that `sample_states` needs. It raises `ValueError` if there is no such state.
    """


def _no_facts(*_: object) -> Any:
    return None


@dataclass(frozen=True, kw_only=True)
class Game(Generic[S]):
    """One version of a game's rules: pure functions over an immutable state `S`."""

    # Required.

    name: str
    title: str
    summary: str
    seats: range
    shapes: Shapes
    setup: Callable[[int, Any], S]
    """(seats, options) → the state before any shuffle."""
    awaited: Callable[[S], tuple[int, ...]]
    """The seats that may move now. There are none when a fact is due or the game is over."""
    legal_moves: Callable[[S, int], Sequence[Move]]
    """A seat's legal moves, without their optional fields. Nothing else decides what is legal."""
    default_move: Callable[[S, int], Move]
    """The legal move that is played for a seat that runs out of time or has left."""
    play: Callable[[S, int, Any], S]
    """Apply a legal move. It is not checked again."""
    turn: Callable[[S], int]
    """The number of the current turn or round, from 1."""
    ending: Callable[[S], str | None]
    """The reason why the game is over, or None."""
    scores: Callable[[S], Sequence[tuple[int, ...]]]
    """Each seat's score. A higher score ranks better."""
    view: Callable[[S, Viewer], Mapping[str, Any]]
    """The part of the state that a viewer may see."""

    # Facts are what happens without a move, such as a shuffle. Give all three functions or none.

    advance: Callable[[S, Randomness], Fact | None] = _no_facts
    """The next fact, or None while a move is awaited or the game is over."""
    evolve: Callable[[S, Any], S] = _no_facts
    """Apply a fact that `advance` gave. It checks nothing and uses no randomness."""
    redact: Callable[[Any, Viewer], Fact] = _no_facts
    """A copy of a fact, with null in place of what the viewer may not see."""

    # Optional.

    version: int = 1
    """The version of these rules. Each log stores it as `rules`."""
    resolve_options: Callable[[Any, int], Mapping[str, Any]] = lambda asked, seats: {}
    """(options asked for, seats) → the options to store, with every default written out."""
    added_options: Mapping[str, Any] = field(default_factory=dict)
    """Options added after this version's release, each with the value that older logs play by."""
    fair_options: Mapping[str, Any] = field(default_factory=dict)
    """The options under which ladders and the arena play."""
    move_defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For each type of move, its optional fields and their values when left out."""
    keeps_wait_open: frozenset[str] = frozenset()
    """The types of move after which the other awaited seats may still answer the same wait."""
    explain_illegal: Callable[[S, int, Any], str] = lambda state, seat, move: (
        "that move is not legal now; choose one from the snapshot's `legal`"
    )
    """Why an awaited seat may not make a move. It must use only what that seat knows."""
    explain_hint: Callable[[Mapping[str, Any], Any], str] = lambda snapshot, move: (
        "This move looks like your best chance to win."
    )
    """(a seat's snapshot, a legal move) → why to make it, in one short sentence for a child."""
    audit_messages: Mapping[str, str] = field(default_factory=dict)
    """For each type of fact, what the auditor says when a log has a wrong one."""
    narration: Narration = field(default_factory=Narration)
    heuristic: Bot | None = None
    """The `heuristic` house bot. Without it, the game does not offer that bot."""
    search: SearchSupport[S] | None = None
    """Without it, the game does not offer the `search` house bot."""
    evaluator: Evaluator[S] | None = None
    """Without it, the game has no analysis. With it and `search`, it has `expert` and `gentle`,
    and hints.
    """
    arranger: Arranger[S] | None = None
    """Without it, `roost.sim.make_position` refuses the game."""

    def __post_init__(self) -> None:
        given = [part is not _no_facts for part in (self.advance, self.evolve, self.redact)]
        if set(given) != {self.shapes.fact is not Never}:
            raise TypeError(f"{self.name}: give all of shapes.fact, advance, evolve and redact")
        # A fact with the type of a table's event would be shown to everyone, unredacted.
        taken = by_type(self.shapes.fact).keys() & by_type(TableFact).keys()
        taken |= by_type(self.shapes.move).keys() & {"resign"}
        if taken:
            raise TypeError(f"{self.name}: the type {min(taken)!r} is the table's; choose another")

    def with_optional_fields(self, move: Move) -> dict[str, Any]:
        """Return a copy of a move as the log has it, with every default written out."""
        return {"type": move["type"], **self.move_defaults.get(move["type"], {}), **move}

    def without_optional_fields(self, move: Move) -> Move:
        """Return a move as `legal_moves` would list it."""
        if optional := self.move_defaults.get(move["type"]):
            return {name: value for name, value in move.items() if name not in optional}
        return move


def put(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    """Return a copy of a tuple that has one item per seat, with one seat's item changed."""
    changed = [*values]
    changed[seat] = value
    return tuple(changed)


def without(cards: tuple[T, ...], *played: T) -> tuple[T, ...]:
    """Return the cards that remain after some are played. Of equal cards, the first is removed."""
    kept = list(cards)
    for card in played:
        kept.remove(card)
    return tuple(kept)
