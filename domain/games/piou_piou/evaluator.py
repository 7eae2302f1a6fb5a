"""Piou Piou's evaluator: its draws, and what follows from a state without one."""

from collections.abc import Iterator

from domain.games.interface import Draw, Evaluator, without
from domain.games.piou_piou import inputs
from domain.games.piou_piou.dealer import Fact, evolve
from domain.games.piou_piou.state import Card, State

_TURNS_THAT_MATTER = 60
"""The evaluator does not see the turn limit. Most games end sooner than this from any turn."""


def _draws(state: State, fact: Fact) -> Iterator[Draw[State]]:
    if fact["type"] == "drew":

        def after(cards: tuple[Card, ...]) -> State:
            stacked = state._replace(draw_pile=cards + without(state.draw_pile, *cards))
            return evolve(stacked, {**fact, "cards": list(cards)})

        yield Draw(state.draw_pile, tuple(fact["cards"] or ()), after)
    elif fact["type"] == "first_seat_chosen" and state.options["first_seat"] is None:
        seats = range(len(state.hands))
        yield Draw(seats, (fact["seat"],), lambda drawn: evolve(state, {**fact, "seat": drawn[0]}))


def _settle(state: State) -> State:
    """End the game if only a draw is left of its last turn, since no card can change the score."""
    if state.drawing and state.turn == state.options["max_turns"]:
        return state._replace(ending="turn_limit")
    return state


EVALUATOR = Evaluator[State](
    weights="piou-piou.json",
    table_inputs=inputs.TABLE_INPUTS,
    seat_inputs=inputs.SEAT_INPUTS,
    inputs=inputs.inputs,
    draws=_draws,
    settle=_settle,
    noise=0.05,
    gentleness=0.23,
    can_judge=lambda state: state.options["max_turns"] - state.turn >= _TURNS_THAT_MATTER,
)
