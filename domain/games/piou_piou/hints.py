"""Why a move of Piou Piou is worth making, in one sentence for a child."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from domain.games.interface import without
from domain.games.piou_piou.moves import COSTS, Move
from domain.games.piou_piou.state import CHICKS_TO_WIN, DECK, Card
from domain.games.piou_piou.view import View
from domain.text import join_words

_AIMS = {
    "hatch": "hatch an egg",
    "lay": "lay an egg",
    "steal": "steal an egg",
    "defend": "guard an egg",
}
"""What a player may collect cards for. Of two that are equally near, the first is named."""


def explain_hint(snapshot: Mapping[str, Any], move: Move) -> str:
    """Say what a legal move does for the seat whose snapshot this is."""
    view, seat = snapshot["view"], snapshot["you"]
    match move["type"]:
        case "hatch" if view["chicks"][seat] == CHICKS_TO_WIN - 1:
            return "That is your third chick, so you win."
        case "hatch":
            return "A chick is safe from the fox, and three chicks win."
        case "lay":
            return "You get an egg, and two hens can hatch it into a chick."
        case "steal":
            return "Your fox gets you an egg, unless two roosters chase it away."
        case "defend":
            return "Your two roosters chase the fox away, so you keep your egg."
        case "concede" if {"type": "defend"} in snapshot["legal"]:
            return "The fox gets an egg, but you keep your roosters."
        case "concede":
            return "You do not have two roosters, so the fox gets an egg."
        case "discard" if snapshot["turn"] == snapshot["options"]["max_turns"]:
            return "This is the last turn, so no new card can help you."
        case "discard":
            return _explain_discard(view, seat, move["card"])


def _explain_discard(view: View, seat: int, discarded: Card) -> str:
    """Name the cards that the rest of the hand lacks for its nearest aim."""
    kept = without(tuple(view["hand"] or ()), discarded)
    lacking = {aim: Counter(COSTS[aim]) - Counter(kept) for aim in _AIMS}
    # An empty draw pile is made again from the discards.
    drawable = without(DECK, *kept, *(view["discard_pile"] if view["draw_pile"] else ()))
    own_eggs = view["eggs"][seat]
    eggs_for = {"lay": view["supply"], "steal": sum(view["eggs"]) - own_eggs}

    def distance(aim: str) -> tuple[bool, bool, int]:
        is_in_vain = any(card == discarded or card not in drawable for card in lacking[aim])
        return is_in_vain, not eggs_for.get(aim, own_eggs), lacking[aim].total()

    aim = min((aim for aim in _AIMS if lacking[aim]), key=distance)
    cards = join_words(f"a {it}" if n == 1 else f"two {it}s" for it, n in lacking[aim].items())
    later = "" if eggs_for.get(aim, own_eggs) else " later"
    return f"You are hoping for {cards}, to {_AIMS[aim]}{later}."
