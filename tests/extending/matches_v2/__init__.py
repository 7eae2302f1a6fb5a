"""Version 2 of Matches. Its moves, facts, options and scores all differ from version 1's.

The pile has a random size, a seat may take up to three, and whoever takes the last one loses.
"""

from dataclasses import replace
from typing import Annotated, Literal, TypedDict

from domain.games.matches import MATCHES, State, View, awaited

from domain.games.interface import Shapes
from domain.log.schema import Between


class Take(TypedDict):
    """Take matches from the pile."""

    type: Literal["take"]
    count: Annotated[int, Between(1, 3)]


class Piled(TypedDict):
    """The pile was made."""

    type: Literal["piled"]
    count: int


class Options(TypedDict, total=False):
    """The pile gets up to four matches more than `smallest_pile`."""

    smallest_pile: Annotated[int, Between(1, 50)]


def legal_moves(state, seat):
    counts = (1, 2, 3)[: state.pile] if seat in awaited(state) else ()
    return [{"type": "take", "count": count} for count in counts]


def advance(state, randomness):
    if state.turn:
        return None
    return {"type": "piled", "count": state.pile + randomness.below("pile", 5)}


MATCHES_V2 = replace(
    MATCHES,
    version=2,
    summary="Take matches in turn. Whoever takes the last one loses.",
    shapes=Shapes(move=Take, view=View, fact=Piled, options=Options),
    resolve_options=lambda asked, seats: {"smallest_pile": asked.get("smallest_pile", 10)},
    setup=lambda seats, options: State(seats, pile=options["smallest_pile"], turn=0),
    awaited=lambda state: awaited(state) if state.turn else (),
    legal_moves=legal_moves,
    advance=advance,
    evolve=lambda state, fact: state._replace(pile=fact["count"], turn=1),
    redact=lambda fact, viewer: fact,
    scores=lambda state: [(int(seat != state.last_taker),) for seat in range(state.seats)],
)
