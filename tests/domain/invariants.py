"""What the property suite must know of each game, worked out apart from the game's own code.

A card is known by its place: (which shuffle of the log, how far from the top).
"""

from collections import Counter
from itertools import chain, product
from typing import get_args

from domain.games.piou_piou.state import supply_left
from domain.log.schema import by_type, fields_of

_PIOU_EGG_TOKENS = 18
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
        and sum(state.eggs) + sum(state.chicks)
        == moves["lay"]
        == _PIOU_EGG_TOKENS - supply_left(state.eggs, state.chicks)
        and sum(state.chicks) == moves["hatch"]
        and min(supply_left(state.eggs, state.chicks), *state.eggs) >= 0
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


def _piou_broken_rules(state, seat, move):
    kind, hand, target = move["type"], Counter(state.hands[seat]), move.get("target")
    if (state.target is None) == (kind in ("defend", "concede")):
        yield "no fox is after" if state.target is None else "a fox is after"
    for card in Counter([move["card"]] if "card" in move else _PIOU_COSTS[kind]) - hand:
        yield f"only one {card}" if hand[card] else f"no {card}"
    if kind == "lay" and not supply_left(state.eggs, state.chicks):
        yield "the supply is empty"
    if kind == "hatch" and not state.eggs[seat]:
        yield "you have no egg"
    if target == seat:
        yield "from yourself"
    elif target == len(state.hands):
        yield f"there is no seat {target}"
    elif target is not None and not state.eggs[target]:
        yield f"seat {target} has no egg"


def _cluk_broken_rules(state, seat, move):
    kind, card, source = move["type"], move.get("card"), move.get("source")
    if kind == "eat":
        yield "stashed this round" if card in state.stashes[seat] else f"your stash has no {card}"
        return
    if state.played[seat]:
        yield "played your one action card"
    if kind not in state.hands[seat]:
        yield f"you have no {kind} card"
    if len(state.plates) in (source, move.get("target")):
        yield f"there is no seat {len(state.plates)}"
    elif card and card not in state.plates[source]:
        yield f"seat {source} has no {card}"
    if kind == "take" and source == seat:
        yield "from your own plate"
    if kind == "shove" and move["target"] in (seat, source):
        yield "neither yourself nor the source"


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


BROKEN_RULES = {"piou-piou": _piou_broken_rules, "cluk-cluk": _cluk_broken_rules}
"""(state, seat, illegal move) → for each rule that it breaks, words that would say so."""
IS_CONSERVED = {"piou-piou": _piou_is_conserved, "cluk-cluk": _cluk_is_conserved}
UNSEEN = {"piou-piou": _piou_unseen, "cluk-cluk": _cluk_unseen}
"""(events, viewer) → for each shuffle, the places of the cards that the viewer has not seen."""
