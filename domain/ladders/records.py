"""The records of a ladder's log. These names are stored for ever."""

from typing import Any, Literal, NotRequired, TypedDict

from domain.log.timestamps import Timestamp
from roost.evidence.protocol.entries import EntryStatement

BESIDE_THE_LOG = ("statement", "proofs")
"""These fields are evidence. They are stored with a record, but served apart from the log."""

Absence = Literal["left", "benched", "removed"]
Judge = Literal["host", "operator"]
Schedule = Literal["open", "round_robin"]
Scoring = Literal[1, 2]


class BasicTerms(TypedDict):
    """The terms that every `opened` record states."""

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


class Opened(BasicTerms):
    """The ladder was created, with its house bots entered. A missing term has its default.

    `log_version` is 1 unless given. It is 2 with `signed_entries`. `too_new` is a deeply nested
    list, which keeps the verifier of release 1.1 from judging terms that it does not know.
    """

    type: Literal["opened"]
    log_version: NotRequired[int]
    too_new: NotRequired[list[Any]]
    signed_entries: NotRequired[bool]
    scoring: NotRequired[Scoring]
    invitations: NotRequired[bool]
    hosted: NotRequired[bool]
    hide_names: NotRequired[bool]
    schedule: NotRequired[Schedule]
    private: NotRequired[bool]
    unlimited: NotRequired[bool]
    games_per_hour: NotRequired[int | None]
    starts_at: NotRequired[Timestamp | None]
    ends_at: NotRequired[Timestamp | None]
    grace_seconds: NotRequired[int]
    paused: NotRequired[bool]
    needs_code: NotRequired[bool]


class TermChanges(TypedDict, total=False):
    """The terms that changed, with their new values. `needs_code` is true for each new code."""

    name: str
    games: int
    move_seconds: int
    concurrency: int
    wait_for_player: bool
    bots: list[str]
    allowed: list[str] | None
    unlimited: bool
    games_per_hour: int | None
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    grace_seconds: int
    paused: bool
    needs_code: bool


class Changed(TypedDict):
    """The creator changed the terms. House bots that are new in `bots` are entered."""

    type: Literal["changed"]
    terms: TermChanges


class Started(TypedDict):
    """A ladder that was waiting began. A round robin fixes its `roster` and its `games` here."""

    type: Literal["started"]
    roster: NotRequired[list[str]]
    games: NotRequired[int]


class Entered(TypedDict):
    """A player entered, or entered again. `listed_as` is how `allowed` had spelled the name.

    With `joins`, the player joins each game with entropy. Otherwise the ladder seats them.
    On a hosted ladder, `digest` is the SHA-256 of the submission that plays.
    """

    type: Literal["entered"]
    name: str
    version: NotRequired[str]
    listed_as: NotRequired[str]
    joins: NotRequired[bool]
    digest: NotRequired[str]
    statement: NotRequired[EntryStatement | None]


class Withdrew(TypedDict):
    """An entrant gets no further games. Those under way are still counted."""

    type: Literal["withdrew"]
    name: str
    reason: Absence
    statement: NotRequired[EntryStatement | None]


class Paired(TypedDict):
    """A game's id was claimed for these entrants, in seat order.

    If some entrants of a round robin's table are absent, `fixture` is the whole table. The others
    play without them, and the absent rank last.
    """

    type: Literal["paired"]
    game: str
    seats: list[str]
    fixture: NotRequired[list[str]]


class Forfeited(TypedDict):
    """Too few of a round robin's `fixture` were present to play, so no game has this id.

    Those in `seats` were present, and rank above the others. With nobody present it does not count.
    """

    type: Literal["forfeited"]
    game: str
    seats: list[str]
    fixture: list[str]


class SeatFigures(TypedDict):
    """How one seat played. `faults` is what the player reported; the rest is in the game's log."""

    moves: int
    timeouts: int
    thinking_ms: int
    faults: int


class Rated(TypedDict):
    """A game was counted. `left` lists the seats that forfeited it, and `hash` is its last event's.

    An `unplayed` game was cancelled, because the seats in `left` did not join it.
    """

    type: Literal["rated"]
    game: str
    ranks: list[int]
    left: list[int]
    figures: NotRequired[list[SeatFigures]]
    hash: NotRequired[str]
    unplayed: NotRequired[bool]
    proofs: NotRequired[list[str | None]]


class Voided(TypedDict):
    """A game does not count: `abandoned`, `expired`, `dispute_upheld` or `discarded`.

    `left` lists the seats that forfeited it: all those of an abandoned game, which is `unplayed`
    if nobody joined it. `hash` is that of the game's newest event.
    """

    type: Literal["voided"]
    game: str
    reason: str
    left: list[int]
    figures: NotRequired[list[SeatFigures]]
    hash: NotRequired[str]
    unplayed: NotRequired[bool]
    proofs: NotRequired[list[str | None]]


class RecordEvidence(TypedDict):
    """The evidence beside the record of this `seq`.

    A null `statement` admits that a player who had a key acted without it. A null among a game's
    `proofs`, which are by seat, admits that the seat's entropy was not fixed by an entry's key.
    """

    seq: int
    statement: NotRequired[EntryStatement | None]
    proofs: NotRequired[list[str | None]]


class Ruled(TypedDict):
    """A dispute that the player `name` filed was closed, by the ladder's host or the operator."""

    type: Literal["ruled"]
    dispute: str
    game: str
    name: str
    status: Literal["upheld", "rejected"]
    ruling: str
    by: Judge


class Rested(TypedDict):
    """The creator's house-bot games for the day ran out, so house bots wait `until` the next."""

    type: Literal["rested"]
    until: Timestamp


class Ended(TypedDict):
    """The ladder finished: its `ends_at` had come, or it had no games left to play."""

    type: Literal["ended"]


class Stopped(TypedDict):
    """The creator stopped the ladder."""

    type: Literal["stopped"]


Record = (
    Opened
    | Changed
    | Started
    | Entered
    | Withdrew
    | Paired
    | Forfeited
    | Rated
    | Voided
    | Ruled
    | Rested
    | Ended
    | Stopped
)
