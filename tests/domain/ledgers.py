"""What the property suite must know of each game, worked out apart from the game's own code.

A card is known by its place: (which shuffle of the log, how far from the top).
"""

from collections import Counter
from itertools import chain, product
from typing import get_args

from domain.log.schema import by_type, fields_of

_PIOU_COSTS = {
    "lay": ["rooster", "hen", "nest"],
    "hatch": ["hen", "hen"],
    "steal": ["fox"],
    "defend": ["rooster", "rooster"],
    "concede": [],
}


def tables(games):
    """Every game at every size, under each value of each of its options that has a few."""
    for game in games.values():
        choices = {
            name: get_args(shape)
            for name, shape in fields_of(game.shapes.options).items()
            if get_args(shape) and all(isinstance(choice, str) for choice in get_args(shape))
        }
        for seats, values in product(game.seats, product(*choices.values())):
            yield game.name, seats, dict(zip(choices, values, strict=True))


def conceivable_moves(game, seats):
    """Every move of the right shape, with one seat number too many."""
    for shape in by_type(game.shapes.move).values():
        fields = {n: s for n, s in fields_of(shape).items() if n in shape.__required_keys__}
        ranges = [range(seats + 1) if int in get_args(s) else get_args(s) for s in fields.values()]
        for values in product(*ranges):
            yield dict(zip(fields, values, strict=True))


def _piou_is_conserved(state, events):
    cards = Counter(chain(*state.hands, state.draw_pile, state.discard_pile))
    moves = Counter(e["data"]["move"]["type"] for e in events if e["type"] == "moved")
    return (
        cards == {"fox": 6, "rooster": 15, "hen": 15, "nest": 11}
        and sum(state.eggs) + sum(state.chicks) == moves["lay"] == 18 - state.supply
        and sum(state.chicks) == moves["hatch"]
        and min(state.supply, *state.eggs) >= 0
    )


def _cluk_is_conserved(state, events):
    """Feed is in its deck, a stash or a plate, or was eaten; action cards are held or played."""
    seats, yard = len(state.hands), state.yard
    weights = {"slim": 0, "regular": 1, "double": 2, "hormones": 3}
    feed = sum(weights[card] for card in chain(yard.feed_deck, *state.plates, *state.stashes))
    eaten = sum(sum(e["data"]["sizes"]) for e in events if e["type"] == "laid")
    actions = Counter(chain(yard.action_deck, *state.hands))
    actions.update(e["data"]["move"]["type"] for e in events if e["type"] == "moved")
    days = sum(e["type"] in ("round_began", "farmer_kept_away") for e in events)
    scored = [e["data"]["eggs"] for e in events if e["type"] in ("struck", "laid")]
    return (
        feed + eaten == 14 * seats
        and all(actions[card] == 3 * seats for card in ("hoard", "take", "shove", "hide"))
        and len(yard.day_deck) + days == 20
        and list(yard.eggs) == [sum(eggs[seat] for eggs in scored) for seat in range(seats)]
        and min(yard.eggs) >= 0
    )


class _Cards:
    """Follows each card from its shuffle, and notes when the viewer sees it."""

    def __init__(self, viewer):
        self.viewer, self.unseen, self.decks, self.held = viewer, [], {}, {}

    def shuffled(self, deck, cards):
        self.decks[deck] = [(len(self.unseen), index, card) for index, card in enumerate(cards)]
        self.unseen.append(set(range(len(cards))))

    def draw(self, deck, holder=None):
        """With no holder, the card is turned face up."""
        shuffle, index, card = self.decks[deck].pop(0)
        self.held.setdefault(holder, []).append((shuffle, index, card))
        if holder in (None, self.viewer):
            self.unseen[shuffle].discard(index)

    def show(self, holder, card):
        oldest = next(place for place in self.held[holder] if place[2] == card)
        self.held[holder].remove(oldest)
        self.unseen[oldest[0]].discard(oldest[1])


def _piou_unseen(events, viewer):
    cards = _Cards(viewer)
    for event in events:
        match event["type"], event["data"]:
            case "shuffled", {"cards": pile}:
                cards.shuffled("draw", pile)
            case "drew", {"seat": seat, "count": count}:
                for _ in range(count):
                    cards.draw("draw", seat)
            case "moved", {"seat": seat, "move": move}:
                for card in [move["card"]] if "card" in move else _PIOU_COSTS[move["type"]]:
                    cards.show(seat, card)
    return cards.unseen


def _cluk_unseen(events, viewer):
    cards = _Cards(viewer)
    for event in events:
        match event["type"], event["data"]:
            case "shuffled", {"deck": deck, "cards": pile}:
                cards.shuffled(deck, pile)
            case "round_began" | "farmer_kept_away", _:
                cards.draw("event")
            case "fed", {"stashed": stashed}:
                for seat, face_down in enumerate(stashed):
                    cards.draw("feed", seat if face_down else None)
            case "dealt", {"cards": dealt}:
                for seat in range(len(dealt)):
                    cards.draw("action", seat)
            case "moved", {"seat": seat, "move": move} if move["type"] != "pass":
                cards.show(seat, move["card"] if move["type"] == "eat" else move["type"])
    return cards.unseen


IS_CONSERVED = {"piou-piou": _piou_is_conserved, "cluk-cluk": _cluk_is_conserved}
UNSEEN = {"piou-piou": _piou_unseen, "cluk-cluk": _cluk_unseen}
"""(events, viewer) → for each shuffle, the places of the cards that the viewer has not seen."""
