"""What a viewer may know of a game of Piou Piou."""

from typing import TypedDict, assert_never

from domain.games.interface import Viewer
from domain.games.piou_piou.dealer import Fact
from domain.games.piou_piou.state import Card, State, supply_left


class Fox(TypedDict):
    """A fox that awaits its target's answer."""

    thief: int
    target: int


class View(TypedDict):
    """The table. `hand` is null for a spectator; cards are oldest first; `eggs` are unhatched."""

    hand: list[Card] | None
    hand_sizes: list[int]
    eggs: list[int]
    chicks: list[int]
    supply: int
    draw_pile: int
    discard_pile: list[Card]
    fox: Fox | None


def view(state: State, viewer: Viewer) -> View:
    """Build what a seat, or a spectator, may see of the state."""
    return {
        "hand": None if viewer is None else [*state.hands[viewer]],
        "hand_sizes": [*map(len, state.hands)],
        "eggs": [*state.eggs],
        "chicks": [*state.chicks],
        "supply": supply_left(state.eggs, state.chicks),
        "draw_pile": len(state.draw_pile),
        "discard_pile": [*state.discard_pile],
        "fox": None if state.target is None else {"thief": state.active, "target": state.target},
    }


def redact(fact: Fact, viewer: Viewer) -> Fact:
    """Return a fact with null in place of the cards that the viewer may not see."""
    match fact["type"]:
        case "drew":
            cards = fact["cards"] if fact["seat"] == viewer else None
            return {"type": "drew", "seat": fact["seat"], "count": fact["count"], "cards": cards}
        case "shuffled":
            return {"type": "shuffled", "count": fact["count"], "cards": None}
        case "first_seat_chosen":
            return {"type": "first_seat_chosen", "seat": fact["seat"]}
        case _:
            assert_never(fact)
