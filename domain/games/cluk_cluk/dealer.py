"""What happens without a move: every part of a round except the scramble."""

from collections.abc import Sequence
from operator import add
from typing import Any, Literal, TypedDict, assert_never

from domain.games.cluk_cluk.moves import seats_to_await
from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.cluk_cluk.state import Action, Day, Feed, Hands, Piles, State, Yard
from domain.games.interface import put
from domain.log.randomness import Randomness

Deck = Literal["feed", "action", "event"]


class Shuffled(TypedDict):
    """One of the three decks was shuffled. `cards` is top first, and secret."""

    type: Literal["shuffled"]
    deck: Deck
    count: int
    cards: list[Literal[Feed, Action, Day]] | None


class FarmerKeptAway(TypedDict):
    """A farmer was turned up straight after a storm, and discarded."""

    type: Literal["farmer_kept_away"]


class RoundBegan(TypedDict):
    """A round began with this event card face up."""

    type: Literal["round_began"]
    round: int
    event: Day


class Fed(TypedDict):
    """Each seat got a feed card. Where `stashed` is true, only that seat sees its card."""

    type: Literal["fed"]
    cards: list[Feed | None]
    stashed: list[bool]


class Dealt(TypedDict):
    """Each seat drew an action card, and sees only its own."""

    type: Literal["dealt"]
    cards: list[Action | None]


class Struck(TypedDict):
    """The scramble ended and the event card struck. `eggs` is each seat's gain or loss."""

    type: Literal["struck"]
    event: Day | None
    sizes: list[int]
    eggs: list[int]


class Laid(TypedDict):
    """The chickens laid `eggs` by their sizes, and the plates were discarded."""

    type: Literal["laid"]
    sizes: list[int]
    eggs: list[int]


Fact = Shuffled | FarmerKeptAway | RoundBegan | Fed | Dealt | Struck | Laid

AUDIT_MESSAGES = {
    "shuffled": "the cards are not in the order that the seed and the players' entropy give",
    "fed": "the feed is not from the top of the deck",
    "dealt": "the action cards are not from the top of the deck",
    "round_began": "the round does not begin as the event deck has it",
    "struck": "the score is wrong",
    "laid": "the score is wrong",
}


def advance(state: State, randomness: Randomness) -> Fact | None:
    """Return the next fact, or None while a move is awaited or the game is over."""
    if state.awaited:
        return None
    yard, seats = state.yard, len(state.plates)
    match state.phase:
        case "dawn":
            if yard.day_deck[0] == "farmer" and yard.day == "storm" and not yard.storm_spent:
                return {"type": "farmer_kept_away"}
            return {"type": "round_began", "round": yard.round + 1, "event": yard.day_deck[0]}
        case "feed":
            return {"type": "fed", "cards": [*yard.feed_deck[:seats]], "stashed": [*yard.stashed]}
        case "deal":
            return {"type": "dealt", "cards": [*yard.action_deck[:seats]]}
        case "scramble":
            sizes = sizes_of(state.plates)
            eggs = strike(yard.day, sizes, yard.eggs, state.played)
            return {"type": "struck", "event": yard.day, "sizes": [*sizes], "eggs": eggs}
        case "lay":
            sizes = sizes_of(state.plates)
            return {"type": "laid", "sizes": [*sizes], "eggs": [*laying(sizes)]}
        case "shuffle_feed":
            return _shuffled("feed", yard.feed_deck, randomness)
        case "shuffle_action":
            return _shuffled("action", yard.action_deck, randomness)
        case "shuffle_event":
            return _shuffled("event", yard.day_deck, randomness)
        case "over":
            return None


def _shuffled(deck: Deck, cards: Sequence[Feed | Action | Day], randomness: Randomness) -> Shuffled:
    shuffled = randomness.shuffle(deck, cards)
    return {"type": "shuffled", "deck": deck, "count": len(cards), "cards": shuffled}


def evolve(state: State, fact: Fact) -> State:
    """Apply a fact that `advance` gave.

    The state is unpacked and rebuilt once, because `_replace` would make playouts much slower.
    """
    phase, yard, plates, hands, stashes, played, passed, awaited = state
    feed_deck, action_deck, day_deck, eggs, stashed, round_, day, storm_spent, ordered = yard
    seats = len(plates)
    match fact["type"]:
        case "round_began":
            phase, round_, day, storm_spent = "feed", fact["round"], fact["event"], False
            day_deck = day_deck[1:]
            stashed = tuple([card == "hoard" for card in played])
            played, passed = (None,) * seats, (False,) * seats
        case "fed":
            phase, feed_deck = "deal", feed_deck[seats:]
            plates, stashes = _feed(stashes, fact["cards"], fact["stashed"])
        case "dealt":
            phase, action_deck = "scramble", action_deck[seats:]
            hands = _deal(hands, fact["cards"])
            awaited = seats_to_await(yard, stashes, played, passed, (round_ - 1) % seats)
        case "struck":
            phase, eggs = "lay", tuple(map(add, eggs, fact["eggs"]))
        case "laid":
            phase, eggs = "dawn" if feed_deck else "over", tuple(map(add, eggs, fact["eggs"]))
            plates = ((),) * seats
        case "farmer_kept_away":
            day_deck, storm_spent = day_deck[1:], True
        case "shuffled":
            return _stack(state, fact["deck"], tuple(fact["cards"] or ()))
        case _:
            assert_never(fact)
    yard = Yard(feed_deck, action_deck, day_deck, eggs, stashed, round_, day, storm_spent, ordered)
    return State(phase, yard, plates, hands, stashes, played, passed, awaited)


def _stack(state: State, deck: Deck, cards: tuple[Any, ...]) -> State:
    """Store a shuffled deck, and go on to the next phase."""
    match deck:
        case "feed":
            return state._replace(phase="shuffle_action", yard=state.yard._replace(feed_deck=cards))
        case "action":
            yard = state.yard._replace(action_deck=cards)
            return state._replace(phase="shuffle_event", yard=yard)
        case "event":
            return state._replace(phase="dawn", yard=state.yard._replace(day_deck=cards))


def _feed(stashes: Piles, cards: Sequence[Any], stashed: Sequence[bool]) -> tuple[Piles, Piles]:
    """The plates and the stashes after feeding."""
    plates: Piles = tuple(zip(cards))
    for seat, card in enumerate(cards):
        if stashed[seat]:
            plates, stashes = put(plates, seat, ()), put(stashes, seat, (*stashes[seat], card))
    return plates, stashes


def _deal(hands: Hands, cards: Sequence[Any]) -> Hands:
    return tuple(map(add, hands, zip(cards)))
