"""Each hint's sentence is true. The claims are checked on the whole state, by playing the move."""

import re
from collections import Counter
from functools import cached_property

import pytest

from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.piou_piou.moves import moves_with
from domain.table.views import snapshot
from tests.bots.positions import NOW, TABLES, moments

pytestmark = pytest.mark.slow


class Played:
    """A move, with the states before and after it."""

    def __init__(self, table, seat, move):
        self.game, self.seat, self.move, self.type = table.game, seat, move, move["type"]
        self.before, self.after = table.state, table.game.play(table.state, seat, move)

    def gain(self, field):
        return getattr(self.after, field)[self.seat] - getattr(self.before, field)[self.seat]

    def eggs_after(self, answer):
        return self.game.play(self.after, self.move["target"], {"type": answer}).eggs[self.seat]

    @cached_property
    def sizes(self):
        return sizes_of(self.after.plates)

    @property
    def is_farmers_day(self):
        return self.before.yard.day == "farmer"

    def growth(self, seat=None):
        seat = self.seat if seat is None else seat
        return self.sizes[seat] - sizes_of(self.before.plates)[seat]

    def more_laid(self, seat):
        return laying(self.sizes)[seat] - laying(sizes_of(self.before.plates))[seat]

    def is_caught(self, seat=None):
        losses = strike(self.after.yard.day, self.sizes, [9] * len(self.sizes), self.after.played)
        return self.is_farmers_day and losses[self.seat if seat is None else seat] < 0

    @property
    def bigger_is_caught(self):
        own = self.sizes[self.seat]
        return any(size > own and self.is_caught(n) for n, size in enumerate(self.sizes))

    @property
    def is_hidden(self):
        return self.is_farmers_day and self.after.played[self.seat] == "hide"

    @property
    def has_nothing_to_lose(self):
        return self.is_farmers_day and not self.after.yard.eggs[self.seat]

    @property
    def keeps_cards(self):
        return (self.after.hands, self.after.stashes) == (self.before.hands, self.before.stashes)

    @property
    def lead(self):
        return _lead(self.sizes, self.seat)

    @property
    def lays_most(self):
        return laying(self.sizes)[self.seat] == max(laying(self.sizes))


def _lead(sizes, seat):
    return sizes[seat] - max(size for n, size in enumerate(sizes) if n != seat)


PIOU_PIOU = {
    "That is your third chick, so you win.": lambda it: (
        it.after.ending == "three_chicks" and it.after.chicks[it.seat] == 3
    ),
    "A chick is safe from the fox, and three chicks win.": lambda it: (
        it.gain("chicks") == 1 and not it.after.ending
    ),
    "You get an egg, and two hens can hatch it into a chick.": lambda it: it.gain("eggs") == 1,
    "Your fox gets you an egg, unless two roosters chase it away.": lambda it: (
        it.eggs_after("concede") == it.before.eggs[it.seat] + 1
    ),
    "Your two roosters chase the fox away, so you keep your egg.": lambda it: (
        it.after.discard_pile[-2:] == ("rooster", "rooster") and it.gain("eggs") == 0
    ),
    "The fox gets an egg, but you keep your roosters.": lambda it: (
        it.gain("eggs") == -1 and it.after.hands[it.seat].count("rooster") >= 2
    ),
    "You do not have two roosters, so the fox gets an egg.": lambda it: (
        it.gain("eggs") == -1 and it.before.hands[it.seat].count("rooster") < 2
    ),
    "This is the last turn, so no new card can help you.": lambda it: (
        it.game.evaluator.settle(it.after).ending == "turn_limit"
    ),
}
CLUK_CLUK = {
    "You have nothing that you can play now, so pass.": lambda it: (
        it.game.legal_moves(it.before, it.seat) == [it.move]
    ),
    "No chicken is bigger than yours, so wait and keep your cards.": lambda it: (
        it.lead >= 0 and it.keeps_cards and not it.is_farmers_day
    ),
    "No farmer comes today, so wait and keep your cards.": lambda it: (
        it.keeps_cards and not it.is_farmers_day
    ),
    "You are hidden from the farmer, so you can wait.": lambda it: it.keeps_cards and it.is_hidden,
    "The farmer is after a bigger chicken, so you can wait.": lambda it: (
        it.keeps_cards and it.bigger_is_caught
    ),
    "You have no eggs for the farmer to take, so you can wait.": lambda it: (
        it.keeps_cards and it.has_nothing_to_lose
    ),
    "The farmer may catch you, but waiting keeps your cards.": lambda it: (
        it.keeps_cards and it.is_caught()
    ),
    "The farmer is coming, and he cannot find you if you hide.": lambda it: (
        it.type == "hide" and it.is_hidden and not it.is_caught()
    ),
    "No farmer comes today, so hiding only uses up this card.": lambda it: (
        it.type == "hide" and not it.is_farmers_day
    ),
    "This is the last round, so hoarding only uses up this card.": lambda it: (
        it.type == "hoard" and not it.after.yard.feed_deck
    ),
    "Your next feed is put away, so you start the last round small.": lambda it: (
        it.type == "hoard" and len(it.after.yard.feed_deck) == len(it.sizes)
    ),
    "You save your next feed, to eat when you want to be big.": lambda it: (
        it.type == "hoard" and len(it.after.yard.feed_deck) > len(it.sizes)
    ),
    "That feed weighs nothing, so no chicken changes size.": lambda it: (
        it.move["card"] == "slim" and it.sizes == sizes_of(it.before.plates)
    ),
    "You grow closer to the biggest chicken, which lays the most eggs.": lambda it: (
        it.growth() > 0 > it.lead > _lead(sizes_of(it.before.plates), it.seat)
    ),
    "You grow as big as the biggest, and the biggest lay the most eggs.": lambda it: (
        it.growth() > 0 == it.lead and it.lays_most and not it.is_farmers_day
    ),
    "You grow, and as the biggest chicken you lay the most eggs.": lambda it: (
        it.growth() > 0 < it.lead and it.lays_most and not it.is_farmers_day
    ),
    "You grow, and the farmer cannot find you while you hide.": lambda it: (
        it.growth() > 0 and it.is_hidden
    ),
    "You grow, but the farmer is after a bigger chicken.": lambda it: (
        it.growth() > 0 and it.bigger_is_caught
    ),
    "You grow, and you have no eggs for the farmer to take.": lambda it: (
        it.growth() > 0 and it.has_nothing_to_lose
    ),
    "You grow, and big chickens lay more, but the farmer may catch you.": lambda it: (
        it.growth() > 0 and it.is_caught()
    ),
    "You get smaller, but the farmer may still catch you.": lambda it: (
        it.growth() < 0 and it.is_caught()
    ),
    "You get smaller, and the farmer is after a bigger chicken.": lambda it: (
        it.growth() < 0 and it.bigger_is_caught
    ),
    "You make another chicken bigger, and the farmer is after it.": lambda it: (
        it.growth(it.move["target"]) > 0 and it.is_caught(it.move["target"])
    ),
    "You get smaller, but you still lay as many eggs.": lambda it: (
        it.growth() < 0 <= it.more_laid(it.seat)
    ),
    "You get smaller and lay fewer eggs, and another chicken grows.": lambda it: (
        it.growth() < 0 < it.growth(it.move["target"]) and it.more_laid(it.seat) < 0
    ),
    "You make another chicken smaller, so you lay more eggs.": lambda it: (
        it.growth(it.move["source"]) < it.growth() == 0 < it.more_laid(it.seat)
    ),
    "You make another chicken smaller, so it lays fewer eggs.": lambda it: (
        it.growth(it.move["source"]) < it.growth() == 0 > it.more_laid(it.move["source"])
    ),
    "One chicken gets smaller and another grows, but your size stays.": lambda it: (
        it.growth(it.move["source"]) < it.growth() == 0 < it.growth(it.move["target"])
    ),
}
HOPE = re.compile(r"You are hoping for (.+), to (hatch|lay|steal|guard) an egg( later)?\.")


def hope_holds(it, cards, aim, later):
    """Say whether the aim needs each card that is named, and no other."""
    named = re.findall(r"(a|two) (fox|rooster|hen|nest)", cards)
    hoped = [card for count, card in named for _ in range(1 if count == "a" else 2)]

    an_egg_each = (1,) * len(it.after.eggs)

    def allows(drawn, eggs=an_egg_each):
        hand, target = (*it.after.hands[it.seat], *drawn), it.seat if aim == "guard" else None
        moves = moves_with(hand, it.seat, eggs, it.after.chicks, target)
        if aim == "guard":
            return {"type": "defend"} in moves and eggs[it.seat] > 0
        return any(move["type"] == aim for move in moves)

    needs_each = not any(allows(hoped[:n] + hoped[n + 1 :]) for n in range(len(hoped)))
    is_timely = allows(hoped, it.after.eggs) == (not later)
    return it.type == "discard" and hoped and allows(hoped) and needs_each and is_timely


@pytest.mark.parametrize(("name", "claims"), [("piou-piou", PIOU_PIOU), ("cluk-cluk", CLUK_CLUK)])
def test_the_sentence_for_every_legal_move_is_short_and_true(name, claims):
    said = Counter()
    games = [(*table, seed) for table in TABLES if table[0] == name for seed in range(25)]
    for referee, seat in (moment for game in games for moment in moments(*game)):
        table = referee.table
        shown = snapshot(table, seat, NOW)
        for move in shown["legal"]:
            why, played = table.game.explain_hint(shown, move), Played(table, seat, move)
            hope = HOPE.fullmatch(why)
            holds = hope_holds(played, *hope.groups()) if hope else claims[why](played)
            assert holds, (why, move, shown["view"])
            said[why] += 1
    assert claims.keys() <= said.keys()
    assert [why for why in said if len(why) > 70 or re.search(r"\d", why)] == []
