"""Two games that differ only in cards a viewer has not seen look the same to that viewer."""

from itertools import accumulate
from random import Random

import pytest

from domain.analysis.hints import hint_for
from domain.errors import RuleViolation
from domain.games.interface import Position
from domain.games.registry import GAMES
from domain.log.chain import event_hash
from domain.table.referee import Referee
from domain.table.state import begin, evolve
from domain.table.views import redact_event, snapshot
from roost.evidence.protocol.hashes import NO_HASH
from tests.domain.driver import START, GameDriver, data, play_out
from tests.domain.invariants import UNSEEN, conceivable_moves, tables


class Twin:
    """The randomness of a logged game, with the unseen cards of each shuffle changing places."""

    def __init__(self, events, unseen, random):
        self.decks = [list(shuffled["cards"]) for shuffled in data(events, "shuffled")]
        self.first = data(events, "first_seat_chosen")
        for deck, places in zip(self.decks, map(sorted, unseen), strict=True):
            cards = random.sample([deck[place] for place in places], len(places))
            for place, card in zip(places, cards, strict=True):
                deck[place] = card

    def shuffle(self, label, cards):
        assert sorted(cards) == sorted(self.decks[0])
        return self.decks.pop(0)

    def below(self, label, bound):
        return self.first[0]["seat"]


def rerun(name, seats, options, requests, randomness=None):
    game = GameDriver(name, "? " * seats, randomness=randomness, **options)
    for game.now, request, args in requests:
        game.ask(request, *args)
    return game


def answer(table, seed, viewer, move):
    try:
        Referee(table, seed, table.at).move(viewer, move)
    except RuleViolation as refusal:
        return refusal.code, refusal.detail
    return "taken"


def experience(game, viewer):
    """All that the viewer can get at each seq, but for hashes."""
    moves = list(conceivable_moves(game.game, len(game.table.seats)))
    history = accumulate(game.events[1:], evolve, initial=begin(game.events[0]))
    for table, event in zip(history, game.events, strict=True):
        tried = [] if viewer is None else Random(table.seq).sample(moves, 6)
        yield (
            {**redact_event(game.game, event, viewer), "hash": None},
            {**snapshot(table, viewer, table.at), "hash": None},
            [answer(table, game.seed, viewer, move) for move in tried],
        )


@pytest.mark.parametrize(("name", "seats", "options"), list(tables(GAMES)), ids=str)
def test_unseen_cards_change_no_event_snapshot_or_refusal(name, seats, options):
    random = Random(seats)
    whole = play_out(GameDriver(name, seats, **options), random).requests
    differing = 0
    for viewer, cut in [(0, seats), (None, 25), (seats - 1, 50), (1, len(whole))]:
        game = rerun(name, seats, options, whole[:cut])
        randomness = Twin(game.events, UNSEEN[name](game.events, viewer), random)
        twin = rerun(name, seats, options, whole[:cut], randomness)

        differing += game.table.state != twin.table.state
        for ours, theirs in zip(experience(game, viewer), experience(twin, viewer), strict=True):
            assert ours == theirs
    assert differing >= 3


def hint_of(game, seat, random):
    events = [redact_event(game.game, event, seat) for event in game.events]
    return hint_for(Position(snapshot(game.table, seat, START), events, random))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats", "options"), list(tables(GAMES)), ids=str)
def test_unseen_cards_and_the_guess_at_them_change_no_hint(name, seats, options):
    random = Random(seats)
    whole = play_out(GameDriver(name, seats, **options), random).requests
    differing = 0
    for cut in range(seats, min(len(whole), 60), 4):
        game = rerun(name, seats, options, whole[:cut])
        for seat in game.table.wait.seats:
            randomness = Twin(game.events, UNSEEN[name](game.events, seat), random)
            twin = rerun(name, seats, options, whole[:cut], randomness)
            differing += game.table.state != twin.table.state
            assert hint_of(game, seat, random) == hint_of(twin, seat, random)
    assert differing >= 3


@pytest.mark.parametrize("name", GAMES)
def test_a_new_type_of_event_is_not_public_by_omission(name):
    event = {"seq": 9, "type": "peeked", "at": START, "data": {"card": "fox"}, "hash": NO_HASH}
    with pytest.raises(AssertionError):
        redact_event(GAMES[name], event, None)


def test_a_hash_cannot_be_tested_against_a_guess_without_the_seed():
    hashes = {
        event_hash(bytes([n]) * 32, NO_HASH, 5, "drew", START, {"cards": ["fox"]}) for n in (0, 1)
    }
    assert len(hashes) == 2
