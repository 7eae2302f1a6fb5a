"""What lists show of a ladder."""

from typing import Literal

from domain.ladders.state import Ladder, Status
from domain.ladders.terms import Terms
from domain.log.timestamps import Timestamp

Phase = Literal["waiting", "playing", "paused", "over"]


class LadderSummary(Terms):
    """What lists show of a ladder. It stops at `games` rated games of `players` seats each.

    `status` is `running` from its creation until it is over, and `phase` says more. An `unlimited`
    ladder has a billion `games`. House bots get no games before `bots_rest_until`.
    """

    games_played: int
    status: Status
    phase: Phase
    created_at: Timestamp
    bots_rest_until: Timestamp | None


def summary(ladder: Ladder) -> LadderSummary:
    return {
        **ladder.terms,
        "games_played": ladder.games_played,
        "status": ladder.status,
        "phase": _phase(ladder),
        "created_at": ladder.created_at,
        "bots_rest_until": ladder.bots_rest_until,
    }


def _phase(ladder: Ladder) -> Phase:
    if ladder.status != "running":
        return "over"
    if ladder.terms["paused"]:
        return "paused"
    return "playing" if ladder.has_started else "waiting"
