"""What a viewer may know of a game of Cluk Cluk."""

from typing import TypedDict, assert_never

from domain.games.cluk_cluk.dealer import Fact
from domain.games.cluk_cluk.scoring import sizes_of
from domain.games.cluk_cluk.state import Action, Day, Feed, State
from domain.games.interface import Viewer


class View(TypedDict):
    """The table. `hand` and `stash` are null for a spectator; the flags are for this round.

    A seat that has `stashed` got the newest card of its stash this round, and may not eat it yet.
    """

    event: Day | None
    eggs: list[int]
    plates: list[list[Feed]]
    sizes: list[int]
    hand: list[Action] | None
    stash: list[Feed] | None
    hand_sizes: list[int]
    stash_sizes: list[int]
    played: list[bool]
    passed: list[bool]
    hiding: list[bool]
    hoarding: list[bool]
    stashed: list[bool]
    feed_left: int


def view(state: State, viewer: Viewer) -> View:
    """Build what a seat, or a spectator, may see of the state."""
    return {
        "event": state.yard.day,
        "eggs": list(state.yard.eggs),
        "plates": [list(plate) for plate in state.plates],
        "sizes": list(sizes_of(state.plates)),
        "hand": None if viewer is None else list(state.hands[viewer]),
        "stash": None if viewer is None else list(state.stashes[viewer]),
        "hand_sizes": [len(hand) for hand in state.hands],
        "stash_sizes": [len(stash) for stash in state.stashes],
        "played": [card is not None for card in state.played],
        "passed": list(state.passed),
        "hiding": [card == "hide" for card in state.played],
        "hoarding": [card == "hoard" for card in state.played],
        "stashed": list(state.yard.stashed),
        "feed_left": len(state.yard.feed_deck),
    }


def redact(fact: Fact, viewer: Viewer) -> Fact:
    """Return a fact with null in place of the cards that the viewer may not see."""
    match fact["type"]:
        case "shuffled":
            return {"type": "shuffled", "deck": fact["deck"], "count": fact["count"], "cards": None}
        case "fed":
            feed = [
                card if seat == viewer or not fact["stashed"][seat] else None
                for seat, card in enumerate(fact["cards"])
            ]
            return {"type": "fed", "cards": feed, "stashed": fact["stashed"]}
        case "dealt":
            actions = [card if seat == viewer else None for seat, card in enumerate(fact["cards"])]
            return {"type": "dealt", "cards": actions}
        case "farmer_kept_away" | "round_began" | "struck" | "laid":
            return fact
        case _:
            assert_never(fact)
