"""How the evaluator sees a game of Cluk Cluk."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any

from domain.games.cluk_cluk.dealer import Fact, advance, evolve
from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.cluk_cluk.state import (
    ACTIONS_A_SEAT,
    DAYS,
    ROUNDS,
    WEIGHTS,
    Action,
    Day,
    Feed,
    Piles,
    Played,
    State,
)
from domain.games.interface import Draw, Evaluator, Inputs, put, without
from domain.log.randomness import PlayoutRandomness

_PHASES = {"feed": 1, "deal": 2, "scramble": 3}
_DAYS = {day: number for number, day in enumerate(DAYS)}
_NO_SHUFFLES = PlayoutRandomness(Random(0))  # for the facts that involve no chance

_TABLE_INPUTS = {
    "seats": 7,
    "hands are open": 2,
    "phase": 4,
    "rounds left": ROUNDS + 1,
    "event": len(DAYS) + 1,
    "farmers left": DAYS["farmer"] + 1,
    "take cards to come": 9,
    "seats that may still play a card": 7,
}
_SEAT_INPUTS = {
    # If the scramble ended now.
    "eggs after this round": 28,
    "lead after this round": 29,
    "eggs laid": 4,
    "eggs lost to the farmer": 9,
    "eggs at stake with the farmer": 10,
    "size": 7,
    "lead in size": 9,
    "heaviest card on its plate": 5,
    "heaviest card on another plate": 5,
    # What it can still do.
    "place in the order of acting": 9,
    "card played": 4,
    "cards in hand": 9,
    **{f"{action} cards": 4 for action in ACTIONS_A_SEAT},
    "cards that it can play now": 9,
    "cards that it may eat": 4,
    "weight that it may eat": 8,
    "heaviest card that it may eat": 4,
    "card stashed this round": 6,
    "waits for a card": 2,
}


def _inputs(state: State, viewer: int | None) -> Inputs:
    phase, yard, plates, hands, stashes, played, passed, awaited = state
    seats, step = len(plates), _PHASES.get(phase, 0)
    takes, unseen = yard.action_deck.count("take"), len(yard.action_deck)
    if viewer is not None:
        for hand in hands[:viewer] + hands[viewer + 1 :]:
            takes, unseen = takes + hand.count("take"), unseen + len(hand)
    table = (
        seats,
        viewer is None,
        step,
        ROUNDS - yard.round,
        # Between rounds, only a storm still matters.
        _DAYS[yard.day] if yard.day and (step or _keeps_farmer_away(state)) else len(DAYS),
        yard.day_deck.count("farmer"),
        min(round(16 * takes / unseen), 8) if unseen else 0,
        played.count(None) if step else 0,
    )
    day = yard.day if step else None
    standings = _standings(day, plates, yard.eggs, played if day == "farmer" else (None,) * seats)
    served = -len(yard.feed_deck if phase == "feed" else yard.action_deck) % seats
    first = awaited[0] if awaited else yard.round - bool(step)
    rows = []
    place = 0
    for turn in range(first, first + seats):
        seat = turn % seats
        hand, stash, known = hands[seat], stashes[seat], viewer in (None, seat)
        waits = step in (1, 2) and seat >= served
        is_fresh = bool(step) and yard.stashed[seat] and not (step == 1 and waits)
        if step == 3 and played[seat] and len(stash) == is_fresh:
            order = 8  # it is done for this round
        elif step == 3 and passed[seat]:
            order = 7
        else:
            order, place = place if yard.ordered else 6, place + 1
        hoards = played[seat] == "hoard" or (step == 1 and waits and yard.stashed[seat])
        rows.append(
            (
                *standings[seat],
                order,
                2
                if hoards
                else 0
                if not (step and played[seat])
                else 1 + 2 * (played[seat] == "hide"),
                *_hand(hand if known else len(hand), bool(step and not played[seat])),
                *_stash(stash if known else len(stash), is_fresh),
                waits,
            )
        )
    shift = -first % seats
    return table, rows[shift:] + rows[:shift]


def _keeps_farmer_away(state: State) -> bool:
    return state.yard.day == "storm" and not state.yard.storm_spent


@lru_cache(maxsize=4096)
def _standings(
    day: Day | None, plates: Piles, eggs: tuple[int, ...], played: Played
) -> list[tuple[int, ...]]:
    """Describe how each seat would stand if the scramble ended now."""
    sizes = sizes_of(plates)
    struck = strike(day, sizes, eggs, played)
    laid = laying(sizes) if day else (0,) * len(eggs)
    totals = [*map(sum, zip(eggs, struck, laid, strict=True))]
    heaviest = [1 + max(map(WEIGHTS.__getitem__, plate), default=-1) for plate in plates]
    best_total, best_size, best_card = map(_best_of_others, (totals, sizes, heaviest))
    return [
        (
            min(totals[seat], 27),
            14 + max(-14, min(totals[seat] - best_total[seat], 14)),
            laid[seat],
            min(-struck[seat], 8) if day == "farmer" else 0,
            min((eggs[seat] + 1) // 2, 9) if day == "farmer" and played[seat] != "hide" else 0,
            min(size, 6),
            4 + max(-4, min(size - best_size[seat], 4)),
            heaviest[seat],
            best_card[seat],
        )
        for seat, size in enumerate(sizes)
    ]


def _best_of_others(values: Sequence[int]) -> list[int]:
    *_, second, best = sorted(values)
    return [second if value == best else best for value in values]


@lru_cache(maxsize=16384)
def _hand(hand: tuple[Action, ...] | int, may_play: bool) -> tuple[int, ...]:
    """Describe a hand. Of a hidden one, only the size is given."""
    if isinstance(hand, int):
        return min(hand, 8), *[0] * len(ACTIONS_A_SEAT), 8 * may_play
    playable = 4 * ("take" in hand) + 2 * ("shove" in hand) + ("hide" in hand)
    counts = (min(hand.count(action), 3) for action in ACTIONS_A_SEAT)
    return min(len(hand), 8), *counts, playable * may_play


@lru_cache(maxsize=4096)
def _stash(stash: tuple[Feed, ...] | int, is_fresh: bool) -> tuple[int, ...]:
    """Describe a stash. Of a hidden one, only the size is given."""
    if isinstance(stash, int):
        return min(stash - is_fresh, 3), 7 * (stash > is_fresh), 0, 5 * is_fresh
    weights = [WEIGHTS[card] for card in stash]
    fresh = 1 + weights.pop() if is_fresh else 0
    return min(len(weights), 3), min(sum(weights), 6), max(weights, default=0), fresh


def _draws(state: State, fact: Fact) -> Iterator[Draw[State]]:
    """Yield a fact's draws. A deal is one for each seat, since all at once has too many results."""
    if fact["type"] in ("round_began", "farmer_kept_away"):
        yield Draw(state.yard.day_deck, state.yard.day_deck[:1], partial(_turn_up, state))
    elif fact["type"] == "fed" or fact["type"] == "dealt":
        before = state
        for seat, card in enumerate(fact["cards"]):
            after = partial(_serve, before, state, fact, seat)
            yield Draw(_deck(state), (card,), after)
            state = after((card,))


def _turn_up(state: State, cards: tuple[Day, ...]) -> State:
    deck = cards + without(state.yard.day_deck, *cards)
    return _go_on(state._replace(yard=state.yard._replace(day_deck=deck)))


def _deck(state: State) -> tuple[Any, ...]:
    return state.yard.feed_deck if state.phase == "feed" else state.yard.action_deck


def _serve(before: State, state: State, fact: Any, seat: int, cards: tuple[Any, ...]) -> State:
    """Give one seat its card. `before` is the state in which the deal began."""
    is_feed, rest = state.phase == "feed", without(_deck(state), *cards)
    if seat == len(state.plates) - 1:
        deck = (*fact["cards"][:seat], *cards, *rest)
        yard = before.yard._replace(**{"feed_deck" if is_feed else "action_deck": deck})
        return _go_on(before._replace(yard=yard))
    if not is_feed:
        hands = put(state.hands, seat, state.hands[seat] + cards)
        return state._replace(yard=state.yard._replace(action_deck=rest), hands=hands)
    yard = state.yard._replace(feed_deck=rest)
    if state.yard.stashed[seat]:
        return state._replace(
            yard=yard, stashes=put(state.stashes, seat, state.stashes[seat] + cards)
        )
    return state._replace(yard=yard, plates=put(state.plates, seat, cards))


def _settle(state: State) -> State:
    """Once a scramble is over, let the event strike and the chickens lay."""
    while not state.awaited and state.phase in ("scramble", "lay"):
        state = _go_on(state)
    return state


def _go_on(state: State) -> State:
    fact = advance(state, _NO_SHUFFLES)
    return evolve(state, fact) if fact else state


EVALUATOR = Evaluator[State](
    weights="cluk-cluk.json",
    table_inputs=_TABLE_INPUTS,
    seat_inputs=_SEAT_INPUTS,
    inputs=_inputs,
    draws=_draws,
    settle=_settle,
    noise=0.05,
    gentleness=0.3,
)
