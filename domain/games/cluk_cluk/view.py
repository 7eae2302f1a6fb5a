"""What a viewer may know of a game of Cluk Cluk."""

from functools import lru_cache
from typing import TypedDict, assert_never

from domain.games.cluk_cluk.dealer import Fact
from domain.games.cluk_cluk.scoring import sizes_of
from domain.games.cluk_cluk.state import Action, Day, Feed, Played, State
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
    _, yard, plates, hands, stashes, played, passed, _ = state
    has_played, hiding, hoarding = _flags(played)
    return {
        "event": yard.day,
        "eggs": [*yard.eggs],
        "plates": [[*plate] for plate in plates],
        "sizes": [*sizes_of(plates)],
        "hand": None if viewer is None else [*hands[viewer]],
        "stash": None if viewer is None else [*stashes[viewer]],
        "hand_sizes": [*map(len, hands)],
        "stash_sizes": [*map(len, stashes)],
        "played": [*has_played],
        "passed": [*passed],
        "hiding": [*hiding],
        "hoarding": [*hoarding],
        "stashed": [*yard.stashed],
        "feed_left": len(yard.feed_deck),
    }


@lru_cache(maxsize=4096)
def _flags(played: Played) -> tuple[tuple[bool, ...], ...]:
    """Say which seats have played an action card, which are hiding and which are hoarding."""
    return (
        tuple(card is not None for card in played),
        tuple(card == "hide" for card in played),
        tuple(card == "hoard" for card in played),
    )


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
