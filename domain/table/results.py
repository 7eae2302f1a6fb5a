"""Whether a game is over, and how its seats rank."""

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
    """Rank the seats of a game that has ended.

    Seats that stayed rank by score, or equally if nobody wins. Seats that left rank below them, and
    one that left later ranks above one that left earlier.
    """
    scores = [()] * len(table.seats) if reason in NO_WINNER else table.game.scores(table.state)
    standings = [
        (1, *score) if seat.left_at is None else (0, seat.left_at)
        for seat, score in zip(table.seats, scores, strict=True)
    ]
    ranks = [1 + sum(other > standing for other in standings) for standing in standings]
    winners = [] if reason in NO_WINNER else [seat for seat, rank in enumerate(ranks) if rank == 1]
    return {"winners": winners, "ranks": ranks, "reason": reason}
