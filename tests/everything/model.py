"""What is true in a run: the logs folded by `domain`, the operator's acts, and who may see what."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from domain.ladders.state import Ladder
from domain.table.state import begin, evolve
from tests.everything.stored import event_in, evidence_in, record_in, secrets_in

WORD = re.compile(r"[\w\u0300-\u036f]+")


def plain(name):
    """Return a name without the differences of case and Unicode form, which do not count."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


@dataclass
class Player:
    name: str
    token: str
    address: str
    other_tokens: dict = field(default_factory=dict)
    """The answers that made them, by id."""


class FeedEntry(NamedTuple):
    """What the feed should say of a game. Its summary is of the table after the event `seq`."""

    type: str
    seq: int
    at: str
    dispute: str | None = None


class Game:
    """A game's whole log, with the table after each event."""

    def __init__(self, game_id, secrets):
        self.id, self.seed, self.invite = game_id, secrets["seed"], secrets["invite"]
        self.events, self.tables = [], []
        self.disputes, self.feed = {}, []
        self.declined_by = None
        self.visited = 0.0
        """When a member last did what must keep this table among the open ones."""

    @property
    def table(self):
        return self.tables[-1]

    @property
    def ladder(self):
        return self.table.created["ladder"]

    @property
    def is_voided(self):
        return bool(self.ladder) and any(it["status"] == "upheld" for it in self.disputes.values())

    def names(self, *kinds):
        return [seat.name for seat in self.table.seats if seat.kind in kinds]

    def members(self):
        creator = self.table.created["creator"]
        return [*self.names("player", "reserved"), *([creator] if creator else [])]

    def add(self, fields):
        event = event_in(fields, len(self.events) + 1)
        self.events.append(event)
        if b"declined_by" in fields:
            self.declined_by = int(fields[b"declined_by"])
        self.tables.append(evolve(self.table, event) if self.tables else begin(event))
        if (kind := event["type"]) in ("created", "started", "finished"):
            if kind == "finished" and self.table.state is None:
                kind = "cancelled"
            self.feed.append(FeedEntry(kind, event["seq"], event["at"]))

    def add_to_disputes(self, record):
        if record["type"] == "filed":
            self.disputes[record["id"]] = {**record, "status": "open", "ruling": None}
        elif record["type"] == "closed":
            closing = {"status": record["status"], "ruling": record["ruling"]}
            was_voided = self.is_voided
            self.disputes[record["id"]] |= closing
            self.feed.append(FeedEntry("ruled", self.table.seq, record["at"], record["id"]))
            if self.is_voided and not was_voided:
                self.feed.append(FeedEntry("voided", self.table.seq, record["at"]))


@dataclass
class Model:
    players: dict = field(default_factory=dict)
    games: dict = field(default_factory=dict)
    ladders: dict = field(default_factory=dict)
    records: dict = field(default_factory=dict)
    """Each ladder's log, as `/events` gives it."""
    evidence: dict = field(default_factory=dict)
    authors: dict = field(default_factory=dict)
    """The players who have handed in to each hosted ladder."""
    banned: list = field(default_factory=list)
    closed: set = field(default_factory=set)
    """Those of the banned who closed their own accounts."""
    ever_banned: list = field(default_factory=list)
    hidden: list = field(default_factory=list)
    _aliases: dict = field(default_factory=dict)

    def learn(self, entries):
        """Apply new entries of the logs. Return what changed, apart from notes of late moves."""
        changed = []
        for kind, some_id, fields in sorted(entries, key=lambda entry: entry[0] == "disputes"):
            if kind == "game":
                if some_id not in self.games:
                    self.games[some_id] = Game(some_id, secrets_in(fields))
                self.games[some_id].add(fields)
            elif kind == "ladder":
                self._add_record(some_id, record_in(fields), evidence_in(fields))
            elif (record := record_in(fields))["type"] in ("filed", "closed"):
                self.games[some_id].add_to_disputes(record)
            else:
                continue
            changed.append(f"the log of {kind} {some_id}")
        return changed

    def _add_record(self, ladder_id, record, evidence):
        records = self.records.setdefault(ladder_id, [])
        records.append({"seq": len(records) + 1, **record})
        if evidence:
            self.evidence.setdefault(ladder_id, []).append({"seq": len(records), **evidence})
        if ladder_id in self.ladders:
            self.ladders[ladder_id].apply(record | evidence, record["at"])
        else:
            self.ladders[ladder_id] = Ladder(record, record["at"])

    def set_banned(self, name, is_banned, is_own_wish=False):
        (self.closed.add if is_own_wish else self.closed.discard)(name)
        if is_banned and name not in self.ever_banned:
            self.ever_banned.append(name)
        (self.banned.append if is_banned else self.banned.remove)(name)
        self._aliases = {
            plain(each): f"[banned {self.ever_banned.index(each) + 1}]" for each in self.banned
        }

    def is_banned(self, name):
        return bool(self._aliases and name) and plain(name) in self._aliases

    def shown_name(self, name):
        return self._aliases.get(plain(name), name) if name and self._aliases else name

    def namesakes(self, ladder):
        """Return the closed names that a ladder invites, but whose own players never came."""
        if not (self.closed and ladder and ladder.terms["invitations"]):
            return set()
        came = [it.name for it in ladder.entrants.values() if it.has_entered]
        came = self.authors.get(ladder.id, ()) if ladder.terms["hosted"] else came
        listed = {*ladder.terms["allowed"], *ladder.entrants}
        return (self.closed & listed) - {*came, ladder.terms["creator"]}

    def on(self, ladder_id):
        """Return the model with the aliases that hold on a ladder, where namesakes have none."""
        kept = set(map(plain, self.namesakes(self.ladders.get(ladder_id))))
        return replace(self, _aliases={it: self._aliases[it] for it in self._aliases.keys() - kept})

    def shown_text(self, text, *owners):
        """Return free text, with aliases for the banned names, and for its owners' if closed."""
        kept = set(map(plain, self.closed)) - set(map(plain, owners))
        return text and WORD.sub(
            lambda word: word[0] if plain(word[0]) in kept else self.shown_name(word[0]), text
        )

    def free_players(self):
        return [name for name in self.players if name not in self.banned]

    def games_that_are(self, status):
        return [game for game in self.games.values() if game.table.status == status]

    def count_unfinished(self, name, *, created):
        return sum(
            game.table.created["creator"] == name if created else name in game.names("player")
            for game in self.games.values()
            if not game.table.result
        )

    def is_in_ladder(self, name, ladder_id):
        ladder = self.ladders.get(ladder_id)
        members = ladder and (*ladder.entrants, *self.authors.get(ladder_id, ()))
        return bool(name and ladder) and name in (ladder.terms["creator"], *members)

    def is_hidden(self, game):
        return game.id in self.hidden or game.ladder in self.hidden

    def is_hidden_from(self, name, some_id):
        """Say whether the operator has hidden this game or ladder, and `name` is not in it."""
        if game := self.games.get(some_id):
            return self.is_hidden(game) and not (
                name in game.members() or self.is_in_ladder(name, game.ladder)
            )
        return some_id in self.hidden and not self.is_in_ladder(name, some_id)

    def may_open(self, name, some_id, invite=None):
        game = self.games.get(some_id)
        if game and game.invite and invite != game.invite and name not in game.members():
            return False
        return not self.is_hidden_from(name, some_id)
