"""The records of a ladder's log. These names are stored for ever."""

from typing import Literal, TypedDict

Absence = Literal["left", "benched", "removed"]


class Opened(TypedDict):
    """The ladder was created, with its house bots entered."""

    type: Literal["opened"]
    id: str
    name: str
    game: str
    players: int
    games: int
    move_seconds: int
    concurrency: int
    wait_for_player: bool
    creator: str
    bots: list[str]
    allowed: list[str] | None


class Entered(TypedDict):
    """A player entered, or entered again."""

    type: Literal["entered"]
    name: str


class Withdrew(TypedDict):
    """An entrant gets no further games. Those under way are still counted."""

    type: Literal["withdrew"]
    name: str
    reason: Absence


class Paired(TypedDict):
    """A game's id was claimed for these entrants, in seat order."""

    type: Literal["paired"]
    game: str
    seats: list[str]


class Rated(TypedDict):
    """A game was counted. `left` lists the seats that forfeited it."""

    type: Literal["rated"]
    game: str
    ranks: list[int]
    left: list[int]


class Voided(TypedDict):
    """A game does not count, or counts no longer: `abandoned`, `expired` or `dispute_upheld`.

    `left` lists the seats that forfeited it: all those of an abandoned game.
    """

    type: Literal["voided"]
    game: str
    reason: str
    left: list[int]


class Stopped(TypedDict):
    """The creator stopped the ladder."""

    type: Literal["stopped"]


Record = Opened | Entered | Withdrew | Paired | Rated | Voided | Stopped
