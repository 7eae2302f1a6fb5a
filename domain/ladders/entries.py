"""The parts of a ladder's state: its entrants, the rows of its standings, and its games."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from domain.ladders.records import Absence
from domain.log.timestamps import Timestamp

Kind = Literal["player", "bot"]


def row_name(player: str, version: str | None) -> str:
    """Name a row of the standings: `ada`, or `ada@v2` for a version."""
    return player if version is None else f"{player}@{version}"


@dataclass
class Entrant:
    """A player or a house bot, through all its versions. Pairing and benching go by entrant."""

    name: str
    kind: Kind
    status: Literal["entered"] | Absence = "entered"
    version: str | None = None
    joins: bool = False  # it joins its games itself, and is not seated
    listed_as: str | None = None  # the name that it was invited under, if that is another
    key: str | None = None  # that of its last entry, if it was signed
    stated_at: int = 0  # the seq of its last signed entry or withdrawal
    has_entered: bool = True  # false for one on a round robin's roster who has not come yet
    entered_at: int = 0  # a seq; games paired before it do not count towards benching
    absent_since: Timestamp = ""
    left_early: bool = False  # it stopped playing while the ladder ran
    forfeits: int = 0  # in a row
    seats: Counter[int] = field(default_factory=Counter)  # games paired, by seat
    met: Counter[str] = field(default_factory=Counter)
    seats_against: Counter[tuple[str, int]] = field(default_factory=Counter)  # (opponent, own seat)

    @property
    def row(self) -> str:
        """The row that its next games count for."""
        return row_name(self.name, self.version)


class Figures(NamedTuple):
    """How a seat played one game."""

    moves: int = 0
    timeouts: int = 0
    thinking_ms: int = 0
    faults: int = 0


@dataclass
class Row:
    """One version of one entrant."""

    name: str
    player: str
    version: str | None
    kind: Kind
    paired: int = 0  # games and forfeits that it was put down for
    first_paired_at: Timestamp | None = None
    last_paired_at: Timestamp | None = None


@dataclass(slots=True)
class LadderGame:
    """A game that was paired or forfeited.

    `rows` are in seat order, followed by the last `absent` rows, which had no seat. `ranks` covers
    them all and `figures` only the seats. `ranks` is None until the game is rated, and stays if the
    game is voided later. `uncounted` is the reason why the game does not count.
    """

    id: str
    rows: list[str]
    paired_at: Timestamp
    absent: int = 0
    fixture: tuple[str, ...] = ()  # a round robin's table, by entrant
    joining: tuple[str, ...] = ()  # the entrants who must join it
    keys: tuple[str | None, ...] = ()  # by seat, if any is joined by an entrant who signed
    ranks: list[int] | None = None
    left: tuple[int, ...] = ()
    figures: tuple[Figures, ...] | None = None  # None if the log did not record them
    unplayed: bool = False  # the seats in `left` did not join it
    uncounted: str | None = None
    ended_at: Timestamp | None = None
    last_hash: str | None = None  # of the game's log, if it was recorded at its end

    @property
    def is_counted(self) -> bool:
        return self.ranks is not None and self.uncounted is None

    @property
    def seated_rows(self) -> list[str]:
        return self.rows[: len(self.rows) - self.absent]
