"""The cards, the options and the state of a game of Piou Piou."""

from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, TypedDict

from domain.errors import invalid
from domain.log.schema import Between, SeatNumber

Card = Literal["fox", "rooster", "hen", "nest"]

_COPIES: dict[Card, int] = {"fox": 6, "rooster": 15, "hen": 15, "nest": 11}
DECK = tuple(card for card, copies in _COPIES.items() for _ in range(copies))
HAND_SIZE = 4
EGG_TOKENS = 18
CHICKS_TO_WIN = 3


class Options(TypedDict, total=False):
    """Give `first_seat` or `ages` (never stored). With neither, a random seat starts."""

    first_seat: SeatNumber | None
    ages: list[Annotated[int, Between(0, 150)]]
    max_turns: Annotated[int, Between(1, 10_000)]


class State(NamedTuple):
    hands: tuple[tuple[Card, ...], ...]  # each oldest first
    eggs: tuple[int, ...]
    chicks: tuple[int, ...]
    draw_pile: tuple[Card, ...]  # top first
    discard_pile: tuple[Card, ...]  # oldest first
    shuffles: int
    drawing: tuple[int, ...]  # seats that must draw back up to a full hand, in order
    turn: int  # 0 during the deal
    active: int  # whose turn it is
    target: int | None  # who must answer the active seat's fox
    ending: str | None
    options: Options


@lru_cache(maxsize=4096)
def supply_left(eggs: tuple[int, ...], chicks: tuple[int, ...]) -> int:
    """Count the egg tokens that no seat holds, as an egg or as a chick."""
    return EGG_TOKENS - sum(eggs) - sum(chicks)


def resolve_options(asked: Options, seats: int) -> Options:
    """Return the options to store, with every default written out."""
    first_seat = asked.get("first_seat")
    if "ages" in asked:
        ages = asked["ages"]
        if first_seat is not None:
            raise invalid("options.ages", "give either first_seat or ages, not both")
        if len(ages) != seats:
            raise invalid("options.ages", f"give one age for each of the {seats} seats")
        first_seat = ages.index(min(ages))
    if first_seat is not None and first_seat >= seats:
        raise invalid("options.first_seat", f"this table's seats are 0 to {seats - 1}")
    return {"first_seat": first_seat, "max_turns": asked.get("max_turns", 1000)}


def setup(seats: int, options: Options) -> State:
    """Return the state before any shuffle."""
    return State(
        hands=((),) * seats,
        eggs=(0,) * seats,
        chicks=(0,) * seats,
        draw_pile=DECK,
        discard_pile=(),
        shuffles=0,
        drawing=tuple(range(seats)),
        turn=0,
        active=0,
        target=None,
        ending=None,
        options=options,
    )
