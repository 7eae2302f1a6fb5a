"""The scramble: who may move, which moves are legal, and what they do."""

from functools import lru_cache
from typing import Literal, TypedDict

from domain.games.cluk_cluk.state import Feed, Piles, Played, State, Yard
from domain.games.interface import put, without
from domain.log.schema import SeatNumber
from domain.text import join_words


class Hoard(TypedDict):
    """Next round, your feed card goes face down into your stash."""

    type: Literal["hoard"]


class Take(TypedDict):
    """Move a feed card from another seat's plate to your own."""

    type: Literal["take"]
    source: SeatNumber
    card: Feed


class Shove(TypedDict):
    """Move a feed card from any plate to a plate that is neither yours nor the source."""

    type: Literal["shove"]
    source: SeatNumber
    target: SeatNumber
    card: Feed


class Hide(TypedDict):
    """The farmer cannot find you this round."""

    type: Literal["hide"]


class Eat(TypedDict):
    """Move a card stashed in an earlier round to your plate. It costs no action card."""

    type: Literal["eat"]
    card: Feed


class Pass(TypedDict):
    """Do nothing for now. Anyone's other move gives you another chance."""

    type: Literal["pass"]


Move = Hoard | Take | Shove | Hide | Eat | Pass

PASS: Pass = {"type": "pass"}


def seats_to_await(
    yard: Yard, stashes: Piles, played: Played, passed: tuple[bool, ...], first: int
) -> tuple[int, ...]:
    """Return the seats that can act and have not passed.

    In an ordered scramble, return only the next such seat, counting from `first`.
    """
    awaited: tuple[int, ...] = ()
    for seat, stash in enumerate(stashes):
        if not passed[seat] and (not played[seat] or len(stash) > yard.stashed[seat]):
            if yard.ordered and seat >= first:
                return (seat,)
            awaited += (seat,)
    return awaited[:1] if yard.ordered else awaited


def edible(state: State, seat: int) -> tuple[Feed, ...]:
    """Return the stashed cards that a seat may eat: all except one stashed this round."""
    stash = state.stashes[seat]
    return stash[:-1] if state.yard.stashed[seat] else stash


def legal_moves(state: State, seat: int) -> list[Move]:
    """List a seat's legal moves. The house bots rely on their order."""
    if seat not in state.awaited:
        return []
    hand, plates = () if state.played[seat] else state.hands[seat], state.plates
    moves: list[Move] = [{"type": "hoard"}] if "hoard" in hand else []
    if "take" in hand:
        for source, plate in enumerate(plates):
            moves += _takes(seat, source, plate)
    if "shove" in hand:
        for source, plate in enumerate(plates):
            moves += _shoves(seat, source, plate, len(plates))
    if "hide" in hand:
        moves.append({"type": "hide"})
    if state.stashes[seat]:
        moves += _meals(edible(state, seat))
    moves.append(PASS)
    return moves


@lru_cache(maxsize=4096)
def _takes(seat: int, source: int, plate: tuple[Feed, ...]) -> tuple[Take, ...]:
    cards = dict.fromkeys(plate) if source != seat else ()
    return tuple({"type": "take", "source": source, "card": card} for card in cards)


@lru_cache(maxsize=4096)
def _shoves(seat: int, source: int, plate: tuple[Feed, ...], seats: int) -> tuple[Shove, ...]:
    return tuple(
        {"type": "shove", "source": source, "target": target, "card": card}
        for card in dict.fromkeys(plate)
        for target in range(seats)
        if target not in (seat, source)
    )


@lru_cache(maxsize=4096)
def _meals(cards: tuple[Feed, ...]) -> tuple[Eat, ...]:
    return tuple({"type": "eat", "card": card} for card in dict.fromkeys(cards))


def play(state: State, seat: int, move: Move) -> State:
    """Apply a legal move."""
    phase, yard, plates, hands, stashes, played, passed, _ = state
    passed = put(passed, seat, True) if move["type"] == "pass" else (False,) * len(plates)
    if move["type"] == "eat":
        stashes = put(stashes, seat, without(stashes[seat], move["card"]))
        plates = put(plates, seat, (*plates[seat], move["card"]))
    elif move["type"] != "pass":
        hands = put(hands, seat, without(hands[seat], move["type"]))
        played = put(played, seat, move["type"])
        if move["type"] == "take":
            plates = _carry(plates, move["card"], move["source"], seat)
        elif move["type"] == "shove":
            plates = _carry(plates, move["card"], move["source"], move["target"])
    awaited = seats_to_await(yard, stashes, played, passed, seat + 1)
    # Not `_replace`, which would make playouts much slower.
    return State(phase, yard, plates, hands, stashes, played, passed, awaited)


def _carry(plates: Piles, card: Feed, source: int, target: int) -> Piles:
    changed = list(plates)
    changed[source] = without(plates[source], card)
    changed[target] += (card,)
    return tuple(changed)


def explain_illegal(state: State, seat: int, move: Move) -> str:
    """Say why a move is illegal, using only what the seat knows."""
    if move["type"] == "eat":
        if move["card"] in state.stashes[seat]:
            return f"that {move['card']} was stashed this round; you may eat it from the next one"
        return f"your stash has no {move['card']}; you can eat only a card that you hoarded"
    if state.played[seat]:
        return "you have played your one action card of this round; eat from your stash or pass"
    if move["type"] in state.hands[seat] and (move["type"] == "take" or move["type"] == "shove"):
        return _explain_illegal_feed_move(state, seat, move)
    held = join_words(dict.fromkeys(state.hands[seat]), "or")
    return f"you have no {move['type']} card; play {held}, or pass"


def _explain_illegal_feed_move(state: State, seat: int, move: Take | Shove) -> str:
    source, target = move["source"], move["target"] if move["type"] == "shove" else seat
    if max(source, target) >= len(state.plates):
        return f"there is no seat {max(source, target)}; the seats are 0 to {len(state.plates) - 1}"
    if move["type"] == "take" and source == seat:
        return "you cannot take from your own plate; name another seat as the source"
    if move["type"] == "shove" and target in (seat, source):
        return "a shove's target is neither yourself nor the source; name another seat"
    plate = join_words(state.plates[source]) or "nothing"
    return f"the plate of seat {source} has no {move['card']}; it has {plate}"
