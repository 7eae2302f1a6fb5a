"""Whether a game is over, and how its seats rank."""

from collections.abc import Sequence
from typing import Any

from domain.games.interface import Game
from domain.log.events import Result
from domain.table.state import Table

NO_WINNER = frozenset({"abandoned", "cancelled", "expired"})


def desertion(table: Table) -> str | None:
    """Return the reason to end a game that fewer than two seats still play, or None.

    The last seat wins by forfeit, unless it has only ever timed out.
    """
    stayed = [seat for seat in table.seats if seat.left_at is None]
    if len(stayed) > 1:
        return None
    if stayed and (stayed[0].has_moved or not stayed[0].timeouts):
        return "forfeit"
    return "abandoned"


def result(table: Table, reason: str) -> Result:
    """Return the result of a table whose game has ended."""
    return rank(table.game, table.state, [seat.left_at for seat in table.seats], reason)


def rank(game: Game[Any], state: Any, left_at: Sequence[int | None], reason: str) -> Result:
    """Rank the seats of a game that has ended. `left_at` says when each seat left, if it did.

    Seats that stayed rank by score, or equally if nobody wins. Seats that left rank below them, and
    one that left later ranks above one that left earlier.
    """
    scores = [()] * len(left_at) if reason in NO_WINNER else game.scores(state)
    standings = [
        (1, *score) if left is None else (0, left)
        for left, score in zip(left_at, scores, strict=True)
    ]
    ranks = [1 + sum(other > standing for other in standings) for standing in standings]
    winners = [] if reason in NO_WINNER else [seat for seat, n in enumerate(ranks) if n == 1]
    return {"winners": winners, "ranks": ranks, "reason": reason}


def share_of_win(result: Result, seat: int) -> float:
    """Return 1 for a sole winner, an equal part of 1 for each of several, and 0 for the others."""
    return 1 / len(result["winners"]) if seat in result["winners"] else 0.0
