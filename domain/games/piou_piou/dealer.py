"""What happens without a move: shuffling, dealing, refilling hands and passing the turn on."""

from typing import Literal, TypedDict, assert_never

from domain.games.interface import put
from domain.games.piou_piou.state import HAND_SIZE, Card, State
from domain.log.randomness import Randomness


class Shuffled(TypedDict):
    """The deck, or later the discard pile, became the draw pile. `cards` is top first; secret."""

    type: Literal["shuffled"]
    count: int
    cards: list[Card] | None


class Drew(TypedDict):
    """A seat took cards from the top of the draw pile. Only that seat sees `cards`."""

    type: Literal["drew"]
    seat: int
    count: int
    cards: list[Card] | None


class FirstSeatChosen(TypedDict):
    """The deal is over, and this seat has the first turn."""

    type: Literal["first_seat_chosen"]
    seat: int


Fact = Shuffled | Drew | FirstSeatChosen

AUDIT_MESSAGES = {
    "shuffled": "the cards are not in the order that the seed and the players' entropy give",
    "first_seat_chosen": "the first seat is not the one that the options or the seed give",
    "drew": "the draw is not from the top of the pile",
}


def advance(state: State, randomness: Randomness) -> Fact | None:
    """Return the next fact, or None while a move is awaited or the game is over."""
    if state.drawing:
        if not state.shuffles or not state.draw_pile:
            pile = state.draw_pile or state.discard_pile
            cards = randomness.shuffle(f"draw-{state.shuffles}", pile)
            return {"type": "shuffled", "count": len(cards), "cards": cards}
        seat = state.drawing[0]
        cards = list(state.draw_pile[: HAND_SIZE - len(state.hands[seat])])
        return {"type": "drew", "seat": seat, "count": len(cards), "cards": cards}
    if not state.turn:
        first = state.options["first_seat"]
        if first is None:
            first = randomness.below("first-seat", len(state.hands))
        return {"type": "first_seat_chosen", "seat": first}
    return None


def evolve(state: State, fact: Fact) -> State:
    """Apply a fact that `advance` gave."""
    match fact["type"]:
        case "drew":
            return _draw(state, fact["seat"], tuple(fact["cards"] or ()))
        case "shuffled":
            pile = tuple(fact["cards"] or ())
            return state._replace(draw_pile=pile, discard_pile=(), shuffles=state.shuffles + 1)
        case "first_seat_chosen":
            return state._replace(turn=1, active=fact["seat"])
        case _:
            assert_never(fact)


def _draw(state: State, seat: int, cards: tuple[Card, ...]) -> State:
    """Add cards to a hand. When all hands are full again, the turn ends."""
    hands, eggs, chicks, draw_pile, discard_pile, shuffles, drawing, turn, active, _, _, _ = state
    hand, ending = hands[seat] + cards, None
    if len(hand) == HAND_SIZE:
        drawing = drawing[1:]
    if turn and not drawing:
        if turn == state.options["max_turns"]:
            ending = "turn_limit"
        else:
            turn, active = turn + 1, (active + 1) % len(hands)
    # Not `_replace`, which would make playouts much slower.
    return State(
        put(hands, seat, hand),
        eggs,
        chicks,
        draw_pile[len(cards) :],
        discard_pile,
        shuffles,
        drawing,
        turn,
        active,
        state.target,
        ending,
        state.options,
    )
