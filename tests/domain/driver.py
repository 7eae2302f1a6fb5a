"""Drives a game in tests: a referee, its log, and a clock that moves only when told."""

import dataclasses
from random import Random

import pytest

from domain.errors import RuleViolation
from domain.games.registry import GAMES
from domain.log.timestamps import add_millis
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.views import snapshot

START = "2026-12-25T10:00:00.000Z"
NAMES = ["ada", "bob", "cy", "di", "eve", "fay"]
DAY = 24 * 3600

_FIELDS = {
    "steal": ["target"],
    "take": ["card", "source"],
    "shove": ["card", "source", "target"],
    "discard": ["card"],
    "eat": ["card"],
}


def after(seconds):
    return add_millis(START, round(seconds * 1000))


def move(text):
    """`steal 1`, `take double 2` (card, source) or `shove slim 0 1` (card, source, target)."""
    kind, *words = text.split()
    values = [int(word) if word.isdigit() else word for word in words]
    return {"type": kind, **dict(zip(_FIELDS.get(kind, []), values, strict=True))}


def place(word):
    """`bot` is the house's seat, `@ada` is reserved for her, and anything else is open."""
    if word == "bot":
        return {"kind": "bot", "name": "random"}
    if word.startswith("@"):
        return {"kind": "reserved", "name": word[1:]}
    return {"kind": "open", "name": None}


def types(events):
    return [event["type"] for event in events]


def data(events, kind):
    return [event["data"] for event in events if event["type"] == kind]


def refusal(request, *args):
    with pytest.raises(RuleViolation) as caught:
        request(*args)
    return caught.value


class GameDriver:
    """Each plain name in `seats` joins at once; `?` stays open. `randomness` stacks decks."""

    def __init__(self, game, seats="ada bob", *, seed=0, randomness=None, **options):
        words = NAMES[:seats] if isinstance(seats, int) else seats.split()
        self.game, self.seed, self.now = GAMES[game], Random(seed).randbytes(32), START
        places = [place(word) for word in words]
        created = created_event(f"game-{seed}", self.game, places, options, self.seed, START)
        referee = Referee.for_new_game(created, self.seed)
        self.events, self.table, self.requests = referee.events, referee.table, []
        if randomness:
            self.stack(randomness)
        for seat, word in enumerate(words):
            if word.isalpha() and word != "bot":
                self.ask("join", word, seat)

    def stack(self, randomness):
        def advance(state, _):
            return self.game.advance(state, randomness)

        self.table = self.table._replace(game=dataclasses.replace(self.game, advance=advance))

    def arrange(self, **fields):
        self.table = self.table._replace(state=self.table.state._replace(**fields))

    def ask(self, request, *args):
        """The events that a request to the referee causes."""
        referee = Referee(self.table, self.seed, self.now)
        try:
            getattr(referee, request)(*args)
        except RuleViolation:
            assert referee.events == []
            raise
        self.requests.append((self.now, request, args))
        self.events += referee.events
        self.table = referee.table
        return referee.events

    def play(self, seat, text):
        return self.ask("move", seat, move(text))

    def play_default(self):
        seat = self.awaiting[0]
        return self.ask("move", seat, self.game.default_move(self.table.state, seat))

    def wait(self, seconds):
        self.now = add_millis(self.now, round(seconds * 1000))

    def time_out(self):
        self.now = max(self.now, self.table.deadline)
        return self.ask("time_out")

    def snapshot(self, viewer=None):
        return snapshot(self.table, viewer, self.now)

    def view(self, viewer=None):
        return self.snapshot(viewer)["view"]

    def legal(self, seat):
        return self.snapshot(seat)["legal"]

    @property
    def awaiting(self):
        return list(self.table.wait.seats)

    @property
    def result(self):
        return self.table.result


class Stacked:
    """Randomness that puts the named cards on top of a deck, by label, and shuffles nothing."""

    def __init__(self, tops=None, first=0):
        self.tops, self.first = tops or {}, first

    def shuffle(self, label, cards):
        top, rest = list(self.tops.get(label, ())), list(cards)
        for card in top:
            rest.remove(card)
        return top + rest

    def below(self, label, bound):
        return self.first


def play_out(driver, random, mishaps=0.0):
    """Random legal moves to the end, with this share of timeouts, outages and resignations."""
    while not driver.result:
        table, luck = driver.table, random.random()
        driver.wait(random.randrange(3000) / 1000)
        present = [n for n, s in enumerate(table.seats) if s.kind == "player" and not s.left_at]
        if luck < mishaps * 0.75 and table.deadline:
            driver.time_out()
        elif luck < mishaps * 0.97:
            since = driver.now
            driver.wait(5)
            driver.ask("excuse_outage", since, driver.now)
        elif luck < mishaps and present:
            driver.ask("resign", random.choice(present))
        else:
            seat = random.choice(driver.awaiting)
            legal = driver.game.legal_moves(table.state, seat)
            # A type first, or shoves and discards would crowd out all else.
            kind = random.choice(sorted({each["type"] for each in legal}))
            driver.ask("move", seat, random.choice([m for m in legal if m["type"] == kind]))
    return driver
