"""Matches: take one or two matches from a pile in turn. Whoever takes the last one wins.

This game gives only what `Game` requires. The tests copy its folder into `domain/games/`.
"""

from typing import Annotated, Literal, NamedTuple, TypedDict

from domain.games.interface import Game, Shapes
from domain.log.schema import Between


class Take(TypedDict):
    """Take matches from the pile."""

    type: Literal["take"]
    count: Annotated[int, Between(1, 2)]


class View(TypedDict):
    """The number of matches that are left."""

    pile: int


class State(NamedTuple):
    seats: int
    pile: int
    turn: int = 1
    last_taker: int | None = None


def awaited(state):
    return ((state.turn - 1) % state.seats,) if state.pile else ()


def legal_moves(state, seat):
    counts = (1, 2)[: state.pile] if seat in awaited(state) else ()
    return [{"type": "take", "count": count} for count in counts]


def play(state, seat, move):
    return state._replace(pile=state.pile - move["count"], turn=state.turn + 1, last_taker=seat)


MATCHES = Game[State](
    name="matches",
    title="Matches",
    summary="Take matches in turn. Whoever takes the last one wins.",
    seats=range(2, 5),
    shapes=Shapes(move=Take, view=View),
    setup=lambda seats, options: State(seats, pile=9),
    awaited=awaited,
    legal_moves=legal_moves,
    default_move=lambda state, seat: {"type": "take", "count": 1},
    play=play,
    turn=lambda state: state.turn,
    ending=lambda state: None if state.pile else "last_match",
    scores=lambda state: [(int(seat == state.last_taker),) for seat in range(state.seats)],
    view=lambda state, viewer: {"pile": state.pile},
)
