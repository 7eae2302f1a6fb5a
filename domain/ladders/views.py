"""What lists show of a ladder."""

from typing import TypedDict

from domain.ladders.state import Ladder, Status
from domain.log.timestamps import Timestamp


class LadderSummary(TypedDict):
    """What lists show of a ladder. It stops at `games` rated games of `players` seats each."""

    id: str
    name: str
    game: str
    players: int
    games: int
    games_played: int
    move_seconds: int
    concurrency: int
    wait_for_player: bool
    bots: list[str]
    allowed: list[str] | None
    status: Status
    creator: str
    created_at: Timestamp


def summary(ladder: Ladder) -> LadderSummary:
    terms = ladder.terms
    return {
        "id": terms["id"],
        "name": terms["name"],
        "game": terms["game"],
        "players": terms["players"],
        "games": terms["games"],
        "games_played": len(ladder.results),
        "move_seconds": terms["move_seconds"],
        "concurrency": terms["concurrency"],
        "wait_for_player": terms["wait_for_player"],
        "bots": terms["bots"],
        "allowed": terms["allowed"],
        "status": ladder.status,
        "creator": terms["creator"],
        "created_at": ladder.created_at,
    }
