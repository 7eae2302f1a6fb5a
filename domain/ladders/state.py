"""A ladder as the fold of its log. It changes in place, and can forget its ended games."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from hashlib import sha256
from itertools import permutations
from typing import Literal, NamedTuple, assert_never

from domain.ladders.entries import Entrant, Figures, Kind, LadderGame, Row
from domain.ladders.records import (
    Absence,
    Entered,
    Forfeited,
    Opened,
    Paired,
    Rated,
    Record,
    Ruled,
    Started,
    TermChanges,
    Voided,
)
from domain.ladders.terms import terms_of
from domain.log.timestamps import Timestamp, add_millis

Status = Literal["running", "finished", "stopped"]

MOST_UNCOUNTED = 100
"""A ladder's standings list so many of the latest games that do not count."""

_HOUR_MS = 3_600_000
_PACE_SLACK_MS = 1000
"""A game that starts less than this after it was due does not delay the next one."""


class Playing(NamedTuple):
    seats: list[str]  # entrants
    paired_at: int


class Forgotten(Exception):
    """A game is needed that the ladder has forgotten. Fold the whole log, and try again."""


class Ladder:
    def __init__(self, opened: Opened, at: Timestamp) -> None:
        self.opened = opened
        self.terms = terms_of(opened)
        self.created_at = self.changed_at = at
        self.seq = 1
        self.status: Status = "running"
        self.entrants: dict[str, Entrant] = {}
        self.rows: dict[str, Row] = {}
        self.games: dict[str, LadderGame] = {}  # in the order paired
        self.endings: list[LadderGame] = []  # in order; a game voided later comes twice
        self.playing: dict[str, Playing] = {}
        self.games_played = 0  # that count
        self.uncounted: dict[str, str] = {}
        self.rulings: dict[str, tuple[Ruled, Timestamp]] = {}  # by dispute
        self.started_at: Timestamp | None = None  # of its `started` record
        self.resumed_at: Timestamp = ""
        self.bots_rest_until: Timestamp | None = None
        self.roster: tuple[str, ...] = ()  # a round robin's, once it has started
        self.fixtures: Counter[tuple[str, ...]] = Counter()  # a round robin's tables so far
        self._last_paced_at: Timestamp | None = None
        # Packed ids of the games that are no longer in `games`.
        self._forgotten = self._forgotten_uncounted = b""
        self._discarded: set[str] = set()
        for name in opened["bots"]:
            self._admit(name, "bot")

    @property
    def id(self) -> str:
        return self.terms["id"]

    @property
    def log_version(self) -> int:
        return self.opened.get("log_version", 1)

    @property
    def has_started(self) -> bool:
        waits = self.terms["schedule"] == "round_robin" or self.terms["starts_at"] is not None
        return self.started_at is not None or not waits

    @property
    def next_game_at(self) -> Timestamp | None:
        """The earliest time at which the pace allows another game; None if it allows one now."""
        pace = self.terms["games_per_hour"]
        if pace is None or self._last_paced_at is None:
            return None
        return add_millis(self._last_paced_at, -(-_HOUR_MS // pace))

    def entered(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants.values() if entrant.status == "entered"]

    def busy(self) -> set[str]:
        """Return the entrants who have as many games under way as they may."""
        counts = Counter(name for game in self.playing.values() for name in game.seats)
        return {name for name, count in counts.items() if count >= self.terms["concurrency"]}

    def status_of(self, row: Row) -> Literal["entered"] | Absence:
        """Return a row's status. A version that another has replaced has `left`."""
        entrant = self.entrants[row.player]
        return entrant.status if entrant.row == row.name or entrant.status == "removed" else "left"

    def left_early(self, row: Row) -> bool:
        """Say whether a row stopped playing while the ladder ran, as a replaced version has."""
        entrant = self.entrants[row.player]
        return entrant.left_early or entrant.row != row.name

    def first_listed(self, name: str) -> str:
        """Return the name that a player had on the roster before they entered under their own."""
        return (name in self.entrants and self.entrants[name].listed_as) or name

    def players_of(self, game: LadderGame) -> list[str]:
        """Return the entrants who were paired in a game, by seat."""
        return [self.rows[row].player for row in game.seated_rows]

    @property
    def is_whole(self) -> bool:
        """Say whether `games` and `endings` have every game."""
        return not self._forgotten

    @property
    def has_had_games(self) -> bool:
        return bool(self.games or self._forgotten)

    def has_game(self, game_id: str) -> bool:
        return game_id in self.games or (not self.is_whole and _packed(game_id) in self._forgotten)

    def has_lost(self, game_id: str) -> bool:
        """Say whether a restore cut off a game's pairing, or made the operator discard the game."""
        return game_id in self._discarded or not self.has_game(game_id)

    def counts(self, game_id: str) -> bool:
        """Say whether a game is rated, and not voided."""
        if game := self.games.get(game_id):
            return game.is_counted
        return self.has_game(game_id) and _packed(game_id) not in self._forgotten_uncounted

    def forget_ended_games(self) -> None:
        """Keep only the ids of the games that have ended, so that the state stays small."""
        ended = [game for game in self.games.values() if game.id not in self.playing]
        self._forgotten += b"".join(_packed(game.id) for game in ended)
        self._forgotten_uncounted += b"".join(_packed(it.id) for it in ended if it.uncounted)
        self.games, self.endings = {game_id: self.games[game_id] for game_id in self.playing}, []
        self.uncounted = dict(list(self.uncounted.items())[-MOST_UNCOUNTED:])

    def draft(self) -> "Ladder":
        """Return a copy on which pairings and forfeits can be tried out."""
        draft = copy(self)
        draft.uncounted, draft.endings = {}, []
        draft.playing, draft.games, draft.fixtures = dict(self.playing), {}, self.fixtures.copy()
        draft.rows = {name: copy(row) for name, row in self.rows.items()}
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
        """Fold in the next record of the log. If it raises `Forgotten`, nothing has changed."""
        seq = self.seq + 1
        match record["type"]:
            case "changed":
                self._change(record["terms"], at)
            case "started":
                self._start(record, at)
            case "entered":
                self._enter(record, seq)
            case "withdrew":
                entrant = self.entrants[record["name"]]
                entrant.status, entrant.absent_since = record["reason"], at
                entrant.left_early |= self.status == "running"
                if record.get("statement"):
                    entrant.stated_at = seq
            case "paired":
                self._pair(record, seq, at)
            case "forfeited":
                self._forfeit(record, at)
            case "rated":
                self._count(self._end(record, at), record["ranks"])
            case "voided":
                self._void(record, at)
            case "ruled":
                self.rulings[record["dispute"]] = record, at
            case "rested":
                self.bots_rest_until = record["until"]
            case "ended":
                self.status = "finished"
            case "stopped":
                self.status = "stopped"
            case "opened":
                raise ValueError("a ladder is opened only once")
            case _:
                assert_never(record)
        if self.bots_rest_until and at >= self.bots_rest_until:
            self.bots_rest_until = None
        self.seq, self.changed_at = seq, at

    def _change(self, changes: TermChanges, at: Timestamp) -> None:
        for name in changes.get("bots", []):
            if name not in self.terms["bots"]:
                self._admit(name, "bot")
        if changes.get("paused") is False:
            self.resumed_at = at
        self.terms = {**self.terms, **changes}

    def _start(self, record: Started, at: Timestamp) -> None:
        self.started_at, self.roster = at, tuple(record.get("roster", ()))
        self.terms = {**self.terms, "games": record.get("games", self.terms["games"])}
        for name in self.roster:
            if name not in self.entrants:
                absent = self._admit(name, "player")
                absent.status, absent.has_entered = "left", False

    def _enter(self, record: Entered, seq: int) -> None:
        name = record["name"]
        if listed := record.get("listed_as"):
            self._use_registered_name(listed, name)
        entrant = self._admit(name, "player", record.get("version"))
        entrant.listed_as = entrant.listed_as or listed
        entrant.entered_at, entrant.forfeits, entrant.joins = seq, 0, record.get("joins", False)
        entrant.key = None
        if statement := record.get("statement"):
            entrant.key, entrant.stated_at = statement["key"], seq

    def _use_registered_name(self, listed: str, name: str) -> None:
        """Put a player's registered name in place of the spelling that the roster had.

        In a round robin that has started, they have a row already, and may have forfeited games.
        """

        def renamed(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(name if each == listed else each for each in names)

        if listed in self.entrants and self.rows[listed].paired and not self.is_whole:
            raise Forgotten
        self.terms = {**self.terms, "allowed": list(renamed(self.terms["allowed"] or []))}
        if listed not in self.entrants:
            return
        self.entrants[name] = replace(self.entrants.pop(listed), name=name)
        self.rows[name] = replace(self.rows.pop(listed), name=name, player=name)
        self.roster = renamed(self.roster)
        self.fixtures = Counter({renamed(table): n for table, n in self.fixtures.items()})
        for game in self.games.values():
            game.rows, game.fixture = list(renamed(game.rows)), renamed(game.fixture)

    def _admit(self, name: str, kind: Kind, version: str | None = None) -> Entrant:
        """Enter an entrant with this version. An earlier version that had no game loses its row."""
        entrant = self.entrants.setdefault(name, Entrant(name, kind, version=version))
        if entrant.version != version and not self.rows[entrant.row].paired:
            del self.rows[entrant.row]
        entrant.status, entrant.version, entrant.has_entered = "entered", version, True
        entrant.left_early = False
        self.rows.setdefault(entrant.row, Row(entrant.row, name, version, kind))
        return entrant

    def _add_game(self, record: Paired | Forfeited, at: Timestamp) -> LadderGame:
        seats = record["seats"]
        fixture = tuple(record.get("fixture", seats)) if self.roster else ()
        absent = [name for name in fixture if name not in seats]
        rows = [self.rows[self.entrants[name].row] for name in (*seats, *absent)]
        for row in rows:
            row.paired += 1
            row.first_paired_at, row.last_paired_at = row.first_paired_at or at, at
        if fixture:
            self.fixtures[fixture] += 1
        game = LadderGame(record["game"], [row.name for row in rows], at, len(absent), fixture)
        self.games[game.id] = game
        return game

    def _pair(self, record: Paired, seq: int, at: Timestamp) -> None:
        names = record["seats"]
        game = self._add_game(record, at)
        game.joining = tuple(name for name in names if self.entrants[name].joins)
        keys = tuple(self.entrants[name].key if name in game.joining else None for name in names)
        game.keys = keys if any(keys) else ()
        self.playing[game.id] = Playing(names, seq)
        for seat, name in enumerate(names):
            self.entrants[name].seats[seat] += 1
        for (seat, name), (_, other) in permutations(enumerate(names), 2):
            self.entrants[name].met[other] += 1
            self.entrants[name].seats_against[other, seat] += 1
        due = self.next_game_at
        self._last_paced_at = due if due and at < add_millis(due, _PACE_SLACK_MS) else at

    def _forfeit(self, record: Forfeited, at: Timestamp) -> None:
        game = self._add_game(record, at)
        game.ended_at = at
        if record["seats"]:
            self._count(game, [1] * len(record["seats"]))
        else:
            self._discount(game, "absent")

    def _end(self, record: Rated | Voided, at: Timestamp) -> LadderGame:
        game, (names, paired_at) = self.games[record["game"]], self.playing.pop(record["game"])
        game.left, game.unplayed, game.ended_at = tuple(record["left"]), "unplayed" in record, at
        for seat, name in enumerate(names):
            entrant, has_left = self.entrants[name], seat in game.left
            if paired_at > entrant.entered_at and (record["type"] == "rated" or has_left):
                entrant.forfeits = entrant.forfeits + 1 if has_left else 0
        if "figures" in record:
            game.figures = tuple(Figures(**seat) for seat in record["figures"])
            game.last_hash = record.get("hash")
        return game

    def _count(self, game: LadderGame, ranks: list[int]) -> None:
        game.ranks = ranks + [len(ranks) + 1] * game.absent
        self.games_played += 1
        self.endings.append(game)
        if self.status == "running" and self.games_played == self.terms["games"]:
            self.status = "finished"

    def _discount(self, game: LadderGame, reason: str) -> None:
        game.uncounted = self.uncounted[game.id] = reason
        self.endings.append(game)

    def _void(self, record: Voided, at: Timestamp) -> None:
        if record["game"] in self.playing or not self.counts(record["game"]):
            game = self._end(record, at)
        elif self.is_whole:
            game, self.games_played = self.games[record["game"]], self.games_played - 1
        else:
            raise Forgotten  # the ratings depend on the order of all results
        self._discount(game, record["reason"])
        if record["reason"] == "discarded":
            self._discarded.add(game.id)
        if game.fixture:
            self.fixtures[game.fixture] -= 1


def _packed(game_id: str) -> bytes:
    """Return 8 bytes that stand for a game's id."""
    return sha256(game_id.encode(errors="replace")).digest()[:8]
