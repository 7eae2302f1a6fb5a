"""The events of the table itself, which all games share. These names are stored for ever."""

from typing import Annotated, Any, Literal, TypedDict

from domain.log.schema import Between, Name, SeatNumber
from domain.log.timestamps import Timestamp

FORMAT_VERSION = 1
"""The version of the table's events and the hash chain. Each game versions its own rules."""

Entropy = Annotated[str, Between(1, 128)]
MoveSeconds = Annotated[int, Between(1, 7 * 24 * 3600)]
Mover = Literal["player", "bot", "timeout", "absence"]


class TableOptions(TypedDict, total=False):
    """The options of every game. With `move_seconds` null there is no clock."""

    move_seconds: MoveSeconds | None
    bot_delay_ms: Annotated[int, Between(0, 24 * 3600 * 1000)]
    private: bool


ADDED_TABLE_OPTIONS: dict[str, Any] = {}
"""Table options added after the first release, each with the value that older logs play by."""


class Place(TypedDict):
    """A seat as it was created: open to anyone, reserved for a player, or a house bot's."""

    kind: Literal["open", "reserved", "bot"]
    name: Name | None


class Created(TypedDict):
    """The table was created. `commitment` is the SHA-256 of the seed, which stays secret."""

    type: Literal["created"]
    format: int
    rules: int
    id: Annotated[str, Between(1, 64)]
    game: str
    commitment: str
    creator: Name | None
    seats: list[Place]
    options: dict[str, Any]
    ladder: Annotated[str, Between(1, 64)] | None
    rematch_of: Annotated[str, Between(1, 64)] | None


class Joined(TypedDict):
    """A player took a seat. Their entropy goes into every shuffle."""

    type: Literal["joined"]
    seat: SeatNumber
    name: Name
    entropy: Entropy | None


class Unseated(TypedDict):
    """A player gave a seat back before the start."""

    type: Literal["unseated"]
    seat: SeatNumber


class Started(TypedDict):
    """The last seat was taken."""

    type: Literal["started"]


class Awaited(TypedDict):
    """A wait began. `deadline` is null with no clock, or when no player is awaited."""

    type: Literal["awaited"]
    step: int
    turn: int
    seats: list[int]
    deadline: Timestamp | None


class Moved(TypedDict):
    """A move, by a player, a house bot, the clock (`timeout`) or for a leaver (`absence`)."""

    type: Literal["moved"]
    seat: SeatNumber
    by: Mover
    move: dict[str, Any]


class Extended(TypedDict):
    """The service was down from `since` until `until`, and the wait got that time back."""

    type: Literal["extended"]
    since: Timestamp
    until: Timestamp
    deadline: Timestamp


class Left(TypedDict):
    """Seats left a running game, by resigning or by three timeouts in a row."""

    type: Literal["left"]
    seats: Annotated[list[SeatNumber], Between(1, 99)]
    reason: Literal["resigned", "timeouts"]


class Result(TypedDict):
    """How a game ended. `ranks` is by seat and counts from 1; equal seats share a rank."""

    winners: list[int]
    ranks: list[int]
    reason: str


class Finished(Result):
    """The last event of every log. It reveals the seed, in hex."""

    type: Literal["finished"]
    seed: str


TableFact = Created | Joined | Unseated | Started | Awaited | Moved | Extended | Left | Finished

TABLE_FACTS: dict[int, Any] = {1: TableFact}
"""The shapes of the table's events, for each format version up to `FORMAT_VERSION`."""
