"""The cards, the options and the state of a game of Cluk Cluk."""

from functools import cache
from typing import Literal, NamedTuple, TypedDict, TypeVar

C = TypeVar("C")

Feed = Literal["slim", "regular", "double", "hormones"]
Action = Literal["hoard", "take", "shove", "hide"]
Day = Literal["farmer", "weasel", "great_day", "ordinary_day", "storm"]
"""An event card. In code, "event" is kept for the entries of the log."""

Piles = tuple[tuple[Feed, ...], ...]
"""By seat, the plates or the stashes."""
Hands = tuple[tuple[Action, ...], ...]
Played = tuple[Action | None, ...]
"""By seat, the action card played this round."""

Phase = Literal[
    "shuffle_feed",
    "shuffle_action",
    "shuffle_event",
    "dawn",
    "feed",
    "deal",
    "scramble",
    "lay",
    "over",
]

WEIGHTS: dict[Feed, int] = {"slim": 0, "regular": 1, "double": 2, "hormones": 3}
FEED_A_SEAT: dict[Feed, int] = {"slim": 3, "regular": 5, "double": 3, "hormones": 1}
ROUNDS = sum(FEED_A_SEAT.values())
ACTIONS_A_SEAT: dict[Action, int] = {"hoard": 3, "take": 3, "shove": 3, "hide": 3}
DAYS: dict[Day, int] = {"farmer": 4, "weasel": 2, "great_day": 3, "ordinary_day": 8, "storm": 3}


class Options(TypedDict, total=False):
    """In a `race` everyone who can act is awaited at once; when `ordered`, one seat at a time."""

    scramble: Literal["race", "ordered"]


class Yard(NamedTuple):
    """What changes between scrambles, and not during one. Decks are top first."""

    feed_deck: tuple[Feed, ...]
    action_deck: tuple[Action, ...]
    day_deck: tuple[Day, ...]
    eggs: tuple[int, ...]
    stashed: tuple[bool, ...]  # the newest card of the stash came this round, so may not be eaten
    round: int = 0
    day: Day | None = None
    storm_spent: bool = False
    ordered: bool = False


class State(NamedTuple):
    phase: Phase
    yard: Yard
    plates: Piles
    hands: Hands
    stashes: Piles  # each oldest first
    played: Played
    passed: tuple[bool, ...]
    awaited: tuple[int, ...] = ()


def deck(copies: dict[C, int], times: int = 1) -> tuple[C, ...]:
    return tuple(card for card, number in copies.items() for _ in range(number * times))


def resolve_options(asked: Options, seats: int) -> Options:
    """Return the options to store, with every default written out."""
    return {"scramble": asked.get("scramble", "race")}


def setup(seats: int, options: Options) -> State:
    """Return the state before any shuffle."""
    return _unshuffled(seats, options["scramble"] == "ordered")


@cache
def _unshuffled(seats: int, ordered: bool) -> State:
    yard = Yard(
        feed_deck=deck(FEED_A_SEAT, seats),
        action_deck=deck(ACTIONS_A_SEAT, seats),
        day_deck=deck(DAYS),
        eggs=(0,) * seats,
        stashed=(False,) * seats,
        ordered=ordered,
    )
    nothing = ((),) * seats
    return State("shuffle_feed", yard, nothing, nothing, nothing, (None,) * seats, (False,) * seats)
