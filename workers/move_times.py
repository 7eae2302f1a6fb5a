"""The processor time that a house bot spends on every move, so that its speed hides its hand."""

from domain.bots.names import bot_called
from domain.table.state import Table

_SEARCH_MS = 60

QUICK_MS = {"piou-piou": 0.1, "cluk-cluk": 0.3}
"""For `random` and `heuristic`, by game."""

EVALUATING_MS: dict[str, dict[int, float]] = {
    "piou-piou": {2: 0.8, 3: 1, 4: 1.1, 5: 1.3},
    "cluk-cluk": {2: 2.2, 3: 3.5, 4: 5.5, 5: 7, 6: 9},
}
"""For `expert` and `gentle`, by game and seats. `./run bench move_times` compares their slowest."""

_UNMEASURED_MS, _UNMEASURED_QUICK_MS = 10, 0.3


def move_seconds(table: Table, seat: int) -> float:
    """Return the time for a move by the house bot in this seat."""
    bot = bot_called(table.seats[seat].name or "")
    if bot == "search":
        return _SEARCH_MS / 1000
    if not any(other.kind == "player" for other in table.seats):
        return 0  # nobody could use what the time tells
    if bot in ("expert", "gentle"):
        return EVALUATING_MS.get(table.game.name, {}).get(len(table.seats), _UNMEASURED_MS) / 1000
    return QUICK_MS.get(table.game.name, _UNMEASURED_QUICK_MS) / 1000
