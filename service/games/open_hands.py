"""Every seat's cards at once, where seeing them can help no player."""

from typing import Any

from service.errors import RequestError
from service.games.results import GameAt


def open_hands(game: GameAt) -> dict[str, Any]:
    """Return each seat's view, now or just after an event. No view shows the order of a deck.

    The game must be over, or have been created with a house bot in every seat.
    """
    latest, table = game.log.table, game.table
    if not latest.result and any(place["kind"] != "bot" for place in latest.created["seats"]):
        detail = "hands are open only when a game is over, or at a table of house bots alone"
        raise RequestError("forbidden", detail)
    seats = () if table.state is None else range(len(table.seats))
    return {"seq": table.seq, "views": [dict(table.game.view(table.state, n)) for n in seats]}
