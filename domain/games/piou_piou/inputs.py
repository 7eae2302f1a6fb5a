"""A state of Piou Piou as the evaluator's inputs. Changing them means training it again."""

from functools import cache, lru_cache
from itertools import chain, combinations_with_replacement

from domain.games.interface import Inputs
from domain.games.piou_piou.state import DECK, HAND_SIZE, Card, State, supply_left

_KINDS = tuple(sorted(set(DECK)))
_SHARES = tuple(DECK.count(kind) / len(DECK) for kind in _KINDS)
_BY_SIZE = [combinations_with_replacement(_KINDS, size) for size in range(HAND_SIZE + 1)]
_HANDS = {hand: number for number, hand in enumerate(chain(*_BY_SIZE))}
_UNKNOWN_HAND = len(_HANDS)
_MOST_SURPLUS = 8  # in half cards

TABLE_INPUTS = {
    "seats": 6,
    "hands are open": 2,
    "egg tokens left": 3,
    "size of the draw pile": 14,
    **{f"surplus of {kind} cards to come": 2 * _MOST_SURPLUS + 1 for kind in _KINDS},
}
SEAT_INPUTS = {
    "turns until its own": 6,
    "is a thief or a target": 3,
    "eggs": 6,
    "chicks": 3,
    "chicks and eggs": 12,
    "hand, with or without an egg": 2 * (_UNKNOWN_HAND + 1),
    **{f"{kind} cards": 4 for kind in _KINDS},
    "cards to draw": HAND_SIZE + 1,
    "hand is known": 2,
}


def inputs(state: State, viewer: int | None) -> Inputs:
    """Describe a state, in which a hand may still have to be filled."""
    hands, eggs, chicks, pile, _, _, drawing, turn, active, target, _, options = state
    seats = len(hands)
    # Once only the draw is left of a turn, the next seat's has as good as begun.
    mover = active + bool(drawing) if turn else options["first_seat"]
    unseen = pile
    if viewer is not None:
        unseen += sum(hands[:viewer] + hands[viewer + 1 :], ())
    table = (
        seats,
        viewer is None,
        min(supply_left(eggs, chicks), 2),
        min((len(pile) + 2) // 3, 13),
        *_surpluses(*map(unseen.count, _KINDS)),
    )
    return table, [
        (
            5 if mover is None else (seat - mover) % seats,
            0 if target is None else (seat == active) + 2 * (seat == target),
            *_holdings(hand if viewer in (None, seat) else len(hand), eggs[seat], chicks[seat]),
        )
        for seat, hand in enumerate(hands)
    ]


@lru_cache(maxsize=16384)
def _surpluses(*counts: int) -> tuple[int, ...]:
    """How many more cards of each kind there are than in an average pile of that size."""
    halves = (
        round(2 * (n - share * sum(counts))) for n, share in zip(counts, _SHARES, strict=True)
    )
    return tuple(_MOST_SURPLUS + max(-_MOST_SURPLUS, min(n, _MOST_SURPLUS)) for n in halves)


@cache
def _holdings(hand: tuple[Card, ...] | int, eggs: int, chicks: int) -> tuple[int, ...]:
    """Describe a seat's eggs, chicks and hand. Of a hidden hand, only the size is given."""
    if isinstance(hand, int):
        number, counts, size = _UNKNOWN_HAND, [1] * len(_KINDS), hand
    else:
        number, size = _HANDS[tuple(sorted(hand))], len(hand)
        counts = [min(hand.count(kind), 3) for kind in _KINDS]
    return (
        min(eggs, 5),
        chicks,
        4 * chicks + min(eggs, 3),
        2 * number + (eggs > 0),
        *counts,
        HAND_SIZE - size,
        number != _UNKNOWN_HAND,
    )
