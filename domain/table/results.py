"""Whether a game is over, and how its seats rank."""

from domain.log.events import Result
from domain.table.state import Table

NO_WINNER = frozenset({"abandoned", "cancelled", "expired"})


def desertion(table: Table) -> str | None:
    """The reason why a game ends for want of players, if it does."""
    stayed = [seat for seat in table.seats if seat.left_at is None]
    if len(stayed) > 1:
        return None
    if stayed and (stayed[0].has_moved or not stayed[0].timeouts):
        return "forfeit"
    return "abandoned"


def result(table: Table, reason: str) -> Result:
    """Those that stayed rank by score (all equal if nobody wins), above leavers, latest first."""
    scores = [()] * len(table.seats) if reason in NO_WINNER else table.game.scores(table.state)
    merits = [
        (1, *score) if seat.left_at is None else (0, seat.left_at)
        for seat, score in zip(table.seats, scores, strict=True)
    ]
    ranks = [1 + sum(other > merit for other in merits) for merit in merits]
    winners = [] if reason in NO_WINNER else [seat for seat, rank in enumerate(ranks) if rank == 1]
    return {"winners": winners, "ranks": ranks, "reason": reason}
