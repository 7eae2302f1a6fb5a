"""States: guessed from a position, or dealt anew."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from operator import index
from random import Random
from typing import Any, cast

from domain.errors import RuleViolation
from domain.games import interface
from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.log.schema import validation_error
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.simulation import Origin, Simulation
from domain.table.state import Table
from domain.table.views import snapshot
from domain.text import join_words
from roost.bots.position import LazyPosition, Position


class State(Simulation):
    """A whole game at one moment, with every card. `play` returns a new state."""

    __slots__ = ()

    def position(self, seat: int) -> Position:
        """What a bot in this seat would be given, so that any bot can be a policy."""
        random = self._origin.position.random
        return LazyPosition.of(self.snapshot(seat), partial(self.events, seat), random)


def sample(position: Position) -> State:
    """Return a state that fits a seat's position. `position.random` deals the unseen cards."""
    return next(samples(position))


def samples(position: Position) -> Iterator[State]:
    """Yield states as `sample` does, without end. It reads the position only once."""
    if not hasattr(position, "snapshot"):
        kind = type(position).__name__
        raise TypeError(f"expected a Position(snapshot, events, random), not a {kind}")
    return State.samples(cast(interface.Position, position))


def new_game(game: str, seats: int = 2, *, seed: int | None = None, **options: Any) -> State:
    """Deal a new game. `options` are the game's own; those not given are as in the arena."""
    random = seeded(seed)
    return state_of(*new_table(rules_named(game), seats, options, random), random)


def rules_named(game: str) -> interface.Game[Any]:
    if game not in GAMES:
        raise ValueError(f"there is no game {game!r}; choose {join_words(GAMES, 'or')}")
    return GAMES[game]


def new_table(
    rules: interface.Game[Any], seats: int, options: Mapping[str, Any], random: Random
) -> tuple[Table, list[Event]]:
    """Deal a table of bots with no clock. Return it with its log."""
    if seats not in rules.seats:
        sizes = f"{rules.seats[0]} to {rules.seats[-1]}"
        raise ValueError(f"{rules.name} has {sizes} seats, not {seats!r}")
    if reason := validation_error(options, rules.shapes.options, "options"):
        raise ValueError(reason)
    options = {**rules.fair_options, **options, "move_seconds": None, "bot_delay_ms": 0}
    places: list[Place] = [{"kind": "bot", "name": f"player_{seat}"} for seat in range(seats)]
    game_id, secret = random.randbytes(12).hex(), random.randbytes(SEED_BYTES)
    try:
        created = created_event(game_id, rules, places, options, secret, timestamp(0))
    except RuleViolation as error:
        raise ValueError(error.detail) from None
    referee = Referee.for_new_game(created, secret)
    return referee.table, referee.events


def state_of(table: Table, events: Sequence[Event], random: Random) -> State:
    """The state of a real table that awaits a move or is over."""
    origin = Origin(interface.Position(snapshot(table, None, table.at), events, random))
    left = {n: seat.left_at for n, seat in enumerate(table.seats) if seat.left_at is not None}
    return State(origin, table.state, left, table.result["reason"] if table.result else None)


def seeded(seed: int | None) -> Random:
    """A generator with this seed, which may be one of NumPy's integers."""
    return Random(None if seed is None else index(seed))
