"""The table of a ladder's game: its seats, its options, and the time that entrants have to join."""

from collections.abc import Iterable, Sequence
from typing import Any

from domain.games.interface import Game
from domain.ladders.state import Ladder
from domain.ladders.terms import Terms
from domain.log.events import Place
from domain.log.timestamps import Timestamp, add_millis, to_millis
from domain.table.state import Table

_LEAST_JOIN_SECONDS = 10


def table_options(game: Game[Any], terms: Terms) -> dict[str, Any]:
    """Return the options that a ladder asks for. The rest have their defaults."""
    own = {"move_seconds": terms["move_seconds"], "bot_delay_ms": 0, "private": terms["private"]}
    return {**game.fair_options, **own}


def table_places(ladder: Ladder, names: Sequence[str]) -> list[Place]:
    return [
        {"kind": "reserved" if ladder.entrants[name].kind == "player" else "bot", "name": name}
        for name in names
    ]


def join_deadline(
    table: Table, outages: Iterable[tuple[Timestamp, Timestamp]] = ()
) -> Timestamp | None:
    """Return when a ladder's waiting game is cancelled, or None for any other game.

    Entrants have as long as for a move. The time lost to `outages`, oldest first, is given back.
    """
    if not table.policy.must_join or table.status != "waiting":
        return None
    seconds = max(table.options["move_seconds"] or 0, _LEAST_JOIN_SECONDS)
    deadline = add_millis(table.created_at, seconds * 1000)
    for since, until in outages:
        if since <= deadline and until > table.created_at:
            lost = to_millis(until) - to_millis(max(since, table.created_at))
            deadline = add_millis(deadline, lost)
    return deadline
