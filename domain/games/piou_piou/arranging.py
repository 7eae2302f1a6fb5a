"""A game of Piou Piou that is set out from one seat's hand and the score."""

from itertools import islice
from typing import Annotated, NotRequired, TypedDict

from domain.games.interface import Arranger
from domain.games.piou_piou.state import CHICKS_TO_WIN, DECK, EGG_TOKENS, HAND_SIZE, Card, State
from domain.games.situations import for_each_seat, rest_of_deck
from domain.log.chain import Fact
from domain.log.randomness import Randomness
from domain.log.schema import Between, SeatNumber


class Situation(TypedDict):
    """What a seat sees. With `thief`, the seat must answer that seat's fox."""

    hand: list[Card]
    eggs: NotRequired[list[Annotated[int, Between(0, EGG_TOKENS)]]]
    chicks: NotRequired[list[Annotated[int, Between(0, CHICKS_TO_WIN - 1)]]]
    discard_pile: NotRequired[list[Card]]
    thief: NotRequired[SeatNumber]


def _arrange(
    new: State, seat: int, situation: Situation, randomness: Randomness
) -> tuple[State, list[Fact]]:
    seats, hand, thief = len(new.hands), tuple(situation["hand"]), situation.get("thief")
    eggs = for_each_seat("eggs", situation.get("eggs", new.eggs), seats)
    chicks = for_each_seat("chicks", situation.get("chicks", new.chicks), seats)
    discards = tuple(situation.get("discard_pile", ()))
    if len(hand) != HAND_SIZE:
        raise ValueError(f"a seat that is to move holds {HAND_SIZE} cards, not {len(hand)}")
    if (tokens := sum(eggs) + sum(chicks)) > EGG_TOKENS:
        raise ValueError(f"the game has {EGG_TOKENS} tokens for eggs and chicks, not {tokens}")
    if thief is not None:
        if thief == seat or thief >= seats:
            raise ValueError(f"the thief must be another of the seats 0 to {seats - 1}")
        if not eggs[seat]:
            raise ValueError(f"a fox goes only to a seat with an egg, and seat {seat} has none")
        discards += ("fox",)
    unseen = rest_of_deck(DECK, hand + discards, randomness)
    sizes = [0 if other == seat else HAND_SIZE - (other == thief) for other in range(seats)]
    if sum(sizes) > len(unseen):
        raise ValueError("discard_pile leaves too few cards for the other seats' hands")
    cards = iter(unseen)
    hands = tuple(tuple(islice(cards, size)) or hand for size in sizes)
    state = new._replace(
        hands=hands,
        eggs=eggs,
        chicks=chicks,
        draw_pile=tuple(cards),
        discard_pile=discards,
        shuffles=1,
        drawing=(),
        turn=1,
        active=seat if thief is None else thief,
        target=None if thief is None else seat,
    )
    return state, []


ARRANGER = Arranger[State](situation=Situation, arrange=_arrange)
