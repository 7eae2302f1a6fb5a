"""Piou Piou in sentences. The web app has the same ones in js/games/piou-piou/narration.js."""

from collections.abc import Sequence
from typing import assert_never

from domain.games.narration import Narration
from domain.games.piou_piou.dealer import Fact
from domain.games.piou_piou.moves import Move
from domain.text import count_of, join_words

_RULES = """\
The deck has 6 foxes, 15 roosters, 15 hens and 11 nests. You hold four cards, in secret.
On your turn do one of these, and then draw back up to four:
- lay: play a rooster, a hen and a nest, and take an egg from the supply.
- hatch: play two hens, and one of your eggs becomes a chick. Chicks cannot be stolen.
- steal: send a fox to a seat that has an egg. That seat may defend with two roosters, \
or else concedes an egg to you.
- discard any one card.
Played cards lie face up, and are shuffled when the draw pile is empty.
After max turns, the most chicks win, and then the most eggs."""


def narrate_move(move: Move, seat: int, names: Sequence[str]) -> str:
    match move["type"]:
        case "lay":
            return "lays an egg"
        case "hatch":
            return f'clucks "{move["cluck"]}" and hatches a chick'
        case "steal":
            return f"sends the fox to {names[move['target']]}"
        case "discard":
            return f"discards a {move['card']}"
        case "defend":
            return "chases the fox off with two roosters"
        case "concede":
            return "gives up an egg to the fox"
        case _:
            assert_never(move)


def narrate_fact(fact: Fact, names: Sequence[str]) -> str:
    match fact["type"]:
        case "shuffled":
            order = f": {', '.join(fact['cards'])}" if fact["cards"] else ""
            return f"{fact['count']} cards are shuffled to make the draw pile{order}."
        case "drew":
            cards = join_words(f"a {card}" for card in fact["cards"] or ())
            return f"{names[fact['seat']]} draws {cards or count_of(fact['count'], 'card')}."
        case "first_seat_chosen":
            return f"{names[fact['seat']]} goes first."
        case _:
            assert_never(fact)


NARRATION = Narration(
    move=narrate_move,
    fact=narrate_fact,
    endings={"three_chicks": "with three chicks", "turn_limit": "at the turn limit"},
    rules=_RULES,
)
