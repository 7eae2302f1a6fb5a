"""When workers must next look at a game, and in which queue."""

from domain.bots import SLOW_BOTS
from domain.ladders.tables import join_deadline
from domain.log.timestamps import to_millis
from domain.table.referee import expiry
from domain.table.state import Table
from service.storage.tasks import Due, Queue, Task


def plan(table: Table) -> list[Due]:
    """Return the due times of all a game's tasks."""
    return [*clock_task(table), *bots_or_ending_task(table)]


def clock_task(table: Table) -> list[Due]:
    """Plan the look at the game's clock: at its deadline, or else when it would expire."""
    deadline = table.deadline or join_deadline(table)
    at = None if table.result else to_millis(deadline or expiry(table))
    return [Due(Task("clocks", "game", table.id), at)]


def bots_or_ending_task(table: Table) -> list[Due]:
    """Plan the next turn of the game's house bots, or the announcement of a rated game's ending.

    Slow bots always play in their own queue, so that no quick game waits for them.
    """
    bots, is_rated = (
        {seat.name for seat in table.seats if seat.kind == "bot"},
        table.policy.is_rated,
    )
    due: dict[Queue, int | None] = {"ladders": None} if is_rated else {}
    if not SLOW_BOTS.isdisjoint(bots):
        due["search"] = bots_due(table)
    elif bots:
        due["ladders" if is_rated else "bots"] = bots_due(table)
    if is_rated and table.result:
        due["ladders"] = to_millis(table.at)
    return [Due(Task(queue, "game", table.id), at) for queue, at in due.items()]


def bots_due(table: Table) -> int | None:
    """Return when the awaited house bots should move, or None if none is awaited."""
    if not table.awaited("bot"):
        return None
    delay: int = table.options["bot_delay_ms"]
    return to_millis(table.wait.began) + delay
