"""A ladder as the fold of its log. It changes in place, as it can hold 10,000 results."""

from collections import Counter
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Literal, NamedTuple, assert_never

from domain.ladders.records import Absence, Opened, Paired, Record
from domain.log.timestamps import Timestamp

Status = Literal["running", "finished", "stopped"]


@dataclass
class Entrant:
    name: str
    kind: Literal["player", "bot"]
    status: Literal["entered"] | Absence = "entered"
    entered_at: int = 0  # a seq; games paired before it do not count towards benching
    forfeits: int = 0  # in a row
    seats: Counter[int] = field(default_factory=Counter)  # games paired, by seat
    met: Counter[str] = field(default_factory=Counter)
    seats_against: Counter[tuple[str, int]] = field(default_factory=Counter)  # (opponent, own seat)


class Playing(NamedTuple):
    seats: list[str]
    paired_at: int


class Result(NamedTuple):
    game: str
    seats: list[str]
    ranks: list[int]


class Ladder:
    def __init__(self, opened: Opened, at: Timestamp) -> None:
        self.terms = opened
        self.created_at = self.changed_at = at
        self.seq = 1
        self.status: Status = "running"
        self.entrants = {name: Entrant(name, "bot") for name in opened["bots"]}
        self.playing: dict[str, Playing] = {}
        self.results: dict[str, Result] = {}  # by game, in the order rated
        self.uncounted: dict[str, str] = {}

    @property
    def id(self) -> str:
        return self.terms["id"]

    def draft(self) -> "Ladder":
        """Return a copy on which `paired` records can be tried out. It shares the results."""
        draft = copy(self)
        draft.playing = dict(self.playing)
        draft.entrants = {
            name: replace(
                entrant,
                seats=entrant.seats.copy(),
                met=entrant.met.copy(),
                seats_against=entrant.seats_against.copy(),
            )
            for name, entrant in self.entrants.items()
        }
        return draft

    def apply(self, record: Record, at: Timestamp) -> None:
        """Fold in the next record of the log."""
        seq = self.seq + 1
        match record["type"]:
            case "entered":
                name = record["name"]
                entrant = self.entrants.setdefault(name, Entrant(name, "player"))
                entrant.status, entrant.entered_at, entrant.forfeits = "entered", seq, 0
            case "withdrew":
                self.entrants[record["name"]].status = record["reason"]
            case "paired":
                self._pair(record, seq)
            case "rated":
                seats = self._end(record["game"], record["left"], counted=True)
                self.results[record["game"]] = Result(record["game"], seats, record["ranks"])
                if len(self.results) == self.terms["games"]:
                    self.status = "finished"
            case "voided":
                if self.results.pop(record["game"], None) is None:
                    self._end(record["game"], record["left"], counted=False)
                self.uncounted[record["game"]] = record["reason"]
            case "stopped":
                self.status = "stopped"
            case "opened":
                raise ValueError("a ladder is opened only once")
            case _:
                assert_never(record)
        self.seq, self.changed_at = seq, at

    def _pair(self, record: Paired, seq: int) -> None:
        names = record["seats"]
        self.playing[record["game"]] = Playing(names, seq)
        for seat, name in enumerate(names):
            self.entrants[name].seats[seat] += 1
        for (seat, name), (_, other) in permutations(enumerate(names), 2):
            self.entrants[name].met[other] += 1
            self.entrants[name].seats_against[other, seat] += 1

    def _end(self, game_id: str, left: list[int], *, counted: bool) -> list[str]:
        names, paired_at = self.playing.pop(game_id)
        for seat, name in enumerate(names):
            entrant = self.entrants[name]
            if paired_at > entrant.entered_at and (counted or seat in left):
                entrant.forfeits = entrant.forfeits + 1 if seat in left else 0
        return names
