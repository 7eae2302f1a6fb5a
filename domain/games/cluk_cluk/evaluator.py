"""Cluk Cluk's evaluator: its draws, and what follows from a state without one."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from domain.games.cluk_cluk import inputs
from domain.games.cluk_cluk.dealer import Fact, advance, evolve
from domain.games.cluk_cluk.state import Day, State
from domain.games.interface import Draw, Evaluator, put, without
from domain.log.randomness import PlayoutRandomness

_UNUSED = PlayoutRandomness(Random(0))  # only the first three facts of a game are shuffles


def _draws(state: State, fact: Fact) -> Iterator[Draw[State]]:
    """Yield a fact's draws. A deal is one for each seat, since all at once has too many results."""
    if fact["type"] in ("round_began", "farmer_kept_away"):
        yield Draw(state.yard.day_deck, state.yard.day_deck[:1], partial(_turn_up, state))
    elif fact["type"] == "fed" or fact["type"] == "dealt":
        *earlier, last = fact["cards"]
        served = state
        for seat, card in enumerate(earlier):
            yield Draw(_deck(served), (card,), partial(_serve, served, seat))
            served = _serve(served, seat, (card,))
        yield Draw(_deck(served), (last,), partial(_serve_all, state, tuple(earlier)))


def _turn_up(state: State, cards: tuple[Day, ...]) -> State:
    deck = cards + without(state.yard.day_deck, *cards)
    return _go_on(state._replace(yard=state.yard._replace(day_deck=deck)))


def _serve(state: State, seat: int, cards: tuple[Any, ...]) -> State:
    """Give a seat its card, and stop in the middle of the deal."""
    state = _with_deck(state, without(_deck(state), *cards))
    if state.phase == "deal":
        return state._replace(hands=put(state.hands, seat, state.hands[seat] + cards))
    if state.yard.stashed[seat]:
        return state._replace(stashes=put(state.stashes, seat, state.stashes[seat] + cards))
    return state._replace(plates=put(state.plates, seat, cards))


def _serve_all(state: State, earlier: tuple[Any, ...], last: tuple[Any, ...]) -> State:
    return _go_on(_with_deck(state, earlier + last + without(_deck(state), *earlier, *last)))


def _deck(state: State) -> tuple[Any, ...]:
    """The deck that is being dealt."""
    return state.yard.feed_deck if state.phase == "feed" else state.yard.action_deck


def _with_deck(state: State, deck: tuple[Any, ...]) -> State:
    if state.phase == "feed":
        return state._replace(yard=state.yard._replace(feed_deck=deck))
    return state._replace(yard=state.yard._replace(action_deck=deck))


def _settle(state: State) -> State:
    """Once a scramble is over, let the event strike and the chickens lay."""
    while not state.awaited and state.phase in ("scramble", "lay"):
        state = _go_on(state)
    return state


def _go_on(state: State) -> State:
    fact = advance(state, _UNUSED)
    return evolve(state, fact) if fact else state


EVALUATOR = Evaluator[State](
    weights="cluk-cluk.json",
    table_inputs=inputs.TABLE_INPUTS,
    seat_inputs=inputs.SEAT_INPUTS,
    inputs=inputs.inputs,
    draws=_draws,
    settle=_settle,
    noise=0.07,
    gentleness=0.47,
)
