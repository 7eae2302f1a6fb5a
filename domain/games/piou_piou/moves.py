"""The moves of Piou Piou: which are legal, and what they do."""

from functools import cache, lru_cache
from typing import Annotated, Literal, NotRequired, TypedDict

from domain.games.interface import put, without
from domain.games.piou_piou.state import CHICKS_TO_WIN, Card, State, supply_left
from domain.log.schema import Between, SeatNumber
from domain.text import join_words


class Lay(TypedDict):
    """Play a rooster, a hen and a nest to take an egg from the supply."""

    type: Literal["lay"]


class Hatch(TypedDict):
    """Play two hens to turn an egg into a chick, clucking for the whole table to see."""

    type: Literal["hatch"]
    cluck: NotRequired[Annotated[str, Between(0, 40)]]


class Steal(TypedDict):
    """Play a fox on another seat that has an egg."""

    type: Literal["steal"]
    target: SeatNumber


class Discard(TypedDict):
    """Give up any one card."""

    type: Literal["discard"]
    card: Card


class Defend(TypedDict):
    """Answer a fox with two roosters, and keep the egg."""

    type: Literal["defend"]


class Concede(TypedDict):
    """Answer a fox by handing over an egg."""

    type: Literal["concede"]


Move = Lay | Hatch | Steal | Discard | Defend | Concede

MOVE_DEFAULTS = {"hatch": {"cluck": "Cluck cluck!"}}
COSTS: dict[str, tuple[Card, ...]] = {
    "lay": ("rooster", "hen", "nest"),
    "hatch": ("hen", "hen"),
    "steal": ("fox",),
    "defend": ("rooster", "rooster"),
    "concede": (),
}


def awaited(state: State) -> tuple[int, ...]:
    """Return the seat that must move: a fox's target, or else the seat whose turn it is."""
    if state.drawing or state.ending or not state.turn:
        return ()
    return (state.active if state.target is None else state.target,)


def legal_moves(state: State, seat: int) -> tuple[Move, ...]:
    """List a seat's legal moves. The house bots rely on their order."""
    if seat not in awaited(state):
        return ()
    return moves_with(state.hands[seat], seat, state.eggs, state.chicks, state.target)


def moves_with(
    hand: tuple[Card, ...],
    seat: int,
    eggs: tuple[int, ...],
    chicks: tuple[int, ...],
    target: int | None,
) -> tuple[Move, ...]:
    """List an awaited seat's legal moves, from the parts of the state that decide them."""
    if target is not None:
        concede: Move = {"type": "concede"}
        return ({"type": "defend"}, concede) if _has_cards_for(hand, "defend") else (concede,)
    targets = _rivals_with_eggs(seat, eggs) if "fox" in hand else ()
    return _turn_moves(hand, supply_left(eggs, chicks) > 0, eggs[seat] > 0, targets)


@lru_cache(maxsize=4096)
def _rivals_with_eggs(seat: int, eggs: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(rival for rival, held in enumerate(eggs) if held and rival != seat)


@lru_cache(maxsize=4096)
def _turn_moves(
    hand: tuple[Card, ...], has_supply: bool, has_egg: bool, targets: tuple[int, ...]
) -> tuple[Move, ...]:
    moves: list[Move] = []
    if has_supply and _has_cards_for(hand, "lay"):
        moves.append({"type": "lay"})
    if has_egg and _has_cards_for(hand, "hatch"):
        moves.append({"type": "hatch"})
    moves += [{"type": "steal", "target": target} for target in targets]
    moves += [{"type": "discard", "card": card} for card in dict.fromkeys(hand)]
    return tuple(moves)


@cache
def _has_cards_for(hand: tuple[Card, ...], move: str) -> bool:
    return all(hand.count(card) >= COSTS[move].count(card) for card in COSTS[move])


def default_move(state: State, seat: int) -> Move:
    """Discard the oldest card. Against a fox, defend if possible, or else concede."""
    if state.target is None:
        return {"type": "discard", "card": state.hands[seat][0]}
    return legal_moves(state, seat)[0]


def play(state: State, seat: int, move: Move) -> State:
    """Apply a legal move."""
    hands, eggs, chicks, draw_pile, discard_pile, shuffles, _, turn, active, _, _, options = state
    cards = (move["card"],) if move["type"] == "discard" else COSTS[move["type"]]
    hands = put(hands, seat, _spend(hands[seat], cards))
    discard_pile += cards
    drawing: tuple[int, ...] = (seat,)
    target, ending = None, None
    match move["type"]:
        case "lay":
            eggs = put(eggs, seat, eggs[seat] + 1)
        case "hatch":
            eggs, chicks = put(eggs, seat, eggs[seat] - 1), put(chicks, seat, chicks[seat] + 1)
            if chicks[seat] == CHICKS_TO_WIN:
                drawing, ending = (), "three_chicks"
        case "steal":
            drawing, target = (), move["target"]
        case "defend":
            drawing = (seat, active)
        case "concede":
            eggs = put(put(eggs, seat, eggs[seat] - 1), active, eggs[active] + 1)
            drawing = (active,)
    # Not `_replace`, which would make playouts much slower.
    return State(
        hands,
        eggs,
        chicks,
        draw_pile,
        discard_pile,
        shuffles,
        drawing,
        turn,
        active,
        target,
        ending,
        options,
    )


@cache
def _spend(hand: tuple[Card, ...], cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return without(hand, *cards)


def explain_illegal(state: State, seat: int, move: Move) -> str:
    """Say why a move is illegal, using only what the seat knows."""
    hand = state.hands[seat]
    answering = move["type"] in ("defend", "concede")
    if state.target is not None and not answering:
        return "a fox is after your egg; answer with defend or concede"
    if state.target is None and answering:
        return "no fox is after your eggs; lay, hatch, steal or discard instead"
    match move["type"]:
        case "lay" if _has_cards_for(hand, "lay"):
            return "laying needs an egg token and the supply is empty; hatch, steal or discard"
        case "lay":
            lacking = join_words(f"no {card}" for card in COSTS["lay"] if card not in hand)
            return f"laying needs a rooster, a hen and a nest; you have {lacking}"
        case "hatch" if _has_cards_for(hand, "hatch"):
            return "hatching needs an egg of your own; you have no egg, so lay or steal one first"
        case "hatch":
            return f"hatching needs two hens; you have {_too_few(hand, 'hen')}"
        case "steal":
            return _explain_illegal_steal(state, seat, move["target"])
        case "discard":
            held = join_words(dict.fromkeys(hand), "or")
            return f"you have no {move['card']}; discard one of {held}"
        case _:
            return f"defending needs two roosters; you have {_too_few(hand, 'rooster')}, so concede"


def _too_few(hand: tuple[Card, ...], card: Card) -> str:
    return f"only one {card}" if card in hand else f"no {card}"


def _explain_illegal_steal(state: State, seat: int, target: int) -> str:
    if "fox" not in state.hands[seat]:
        return "stealing needs a fox; you have no fox"
    if target == seat:
        return "you cannot steal from yourself; target another seat that has an egg"
    if target >= len(state.hands):
        return f"there is no seat {target}; target another seat that has an egg"
    return f"seat {target} has no egg to steal, and chicks are safe; target a seat that has one"
