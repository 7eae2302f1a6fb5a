"""Random full states of Piou Piou that fit what one seat knows."""

from collections.abc import Iterator
from itertools import islice

from domain.games.interface import Position, without
from domain.games.piou_piou.state import DECK, State
from domain.log.randomness import PlayoutRandomness


def sample_states(position: Position) -> Iterator[State]:
    """Yield states in which the cards that the seat cannot see are dealt out at random."""
    snapshot, randomness = position.snapshot, PlayoutRandomness(position.random)
    view, you = snapshot["view"], snapshot["you"]
    hand, discards, fox = tuple(view["hand"]), tuple(view["discard_pile"]), view["fox"]
    unseen = without(DECK, *hand, *discards)
    while True:
        cards = iter(randomness.shuffle("unseen", unseen))
        hands = [
            hand if seat == you else tuple(islice(cards, size))
            for seat, size in enumerate(view["hand_sizes"])
        ]
        yield State(
            hands=tuple(hands),
            eggs=tuple(view["eggs"]),
            chicks=tuple(view["chicks"]),
            draw_pile=tuple(cards),
            discard_pile=discards,
            shuffles=1,
            drawing=(),
            turn=snapshot["turn"],
            active=fox["thief"] if fox else snapshot["awaiting"][0],
            target=fox["target"] if fox else None,
            ending=None,
            options=snapshot["options"],
        )
