"""What the table does unasked: every part of a round but the scramble."""

from collections.abc import Sequence
from operator import add
from typing import Any, Literal, TypedDict, assert_never

from domain.chance import Chance
from domain.games.cluk_cluk.moves import whom_to_await
from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.cluk_cluk.state import Action, Day, Feed, State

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


def advance(state: State, chance: Chance) -> Fact | None:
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
            return _shuffled("feed", yard.feed_deck, chance)
        case "shuffle_action":
            return _shuffled("action", yard.action_deck, chance)
        case "shuffle_event":
            return _shuffled("event", yard.day_deck, chance)
        case "over":
            return None


def _shuffled(deck: Deck, cards: Sequence[Feed | Action | Day], chance: Chance) -> Shuffled:
    shuffled = chance.shuffle(deck, cards)
    return {"type": "shuffled", "deck": deck, "count": len(cards), "cards": shuffled}


def evolve(state: State, fact: Fact) -> State:
    yard, seats = state.yard, len(state.plates)
    match fact["type"]:
        case "round_began":
            yard = yard._replace(
                day_deck=yard.day_deck[1:],
                day=fact["event"],
                storm_spent=False,
                round=fact["round"],
                stashed=tuple([card == "hoard" for card in state.played]),
            )
            return state._replace(
                phase="feed", yard=yard, played=(None,) * seats, passed=(False,) * seats
            )
        case "fed":
            return _feed(state, fact["cards"], fact["stashed"])
        case "dealt":
            return _deal(state, fact["cards"])
        case "struck":
            yard = yard._replace(eggs=tuple(map(add, yard.eggs, fact["eggs"])))
            return state._replace(phase="lay", yard=yard)
        case "laid":
            yard = yard._replace(eggs=tuple(map(add, yard.eggs, fact["eggs"])))
            return state._replace(
                phase="dawn" if yard.feed_deck else "over", yard=yard, plates=((),) * seats
            )
        case "farmer_kept_away":
            return state._replace(yard=yard._replace(day_deck=yard.day_deck[1:], storm_spent=True))
        case "shuffled":
            return _stack(state, fact["deck"], tuple(fact["cards"] or ()))
        case _:
            assert_never(fact)


def _stack(state: State, deck: Deck, cards: tuple[Any, ...]) -> State:
    match deck:
        case "feed":
            return state._replace(phase="shuffle_action", yard=state.yard._replace(feed_deck=cards))
        case "action":
            yard = state.yard._replace(action_deck=cards)
            return state._replace(phase="shuffle_event", yard=yard)
        case "event":
            return state._replace(phase="dawn", yard=state.yard._replace(day_deck=cards))


def _feed(state: State, cards: Sequence[Any], stashed: Sequence[bool]) -> State:
    plates, stashes = list(state.plates), list(state.stashes)
    for seat, card in enumerate(cards):
        (stashes if stashed[seat] else plates)[seat] += (card,)
    yard = state.yard._replace(feed_deck=state.yard.feed_deck[len(cards) :])
    return state._replace(phase="deal", yard=yard, plates=tuple(plates), stashes=tuple(stashes))


def _deal(state: State, cards: Sequence[Any]) -> State:
    yard = state.yard._replace(action_deck=state.yard.action_deck[len(cards) :])
    opener = (yard.round - 1) % len(cards)
    return state._replace(
        phase="scramble",
        yard=yard,
        hands=tuple([(*hand, cards[seat]) for seat, hand in enumerate(state.hands)]),
        awaited=whom_to_await(yard, state.stashes, state.played, state.passed, opener),
    )
