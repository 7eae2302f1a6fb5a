"""A player's or a house bot's public profile."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypedDict

from domain.games.registry import GAMES
from domain.ladders.state import Status
from domain.ladders.views import LadderSummary
from domain.names import player_id
from roost.evidence.standings.aliases import Aliases
from service.games.history import Career, no_such_player
from service.storage.win_counts import WinCounts


class GameRecord(TypedDict):
    """Public games that ended with a winner. `shared` are the wins that another seat had too."""

    game: str
    played: int
    won: int
    shared: int
    lost: int


class LadderRecordOfPlayer(GameRecord):
    """A ladder in which the player has had a game, and their record in it."""

    id: str
    name: str
    status: Status


class PublicProfile(TypedDict):
    """`bot` says that a program plays under this name; `house`, that the server runs it."""

    id: str
    name: str
    bot: bool
    house: bool
    records: list[GameRecord]
    ladders: list[LadderRecordOfPlayer]


def profile_of(
    career: Career, aliases: Aliases, ladders: Iterable[LadderSummary]
) -> dict[str, Any]:
    """Return a `PublicProfile`, with `ladders` as a list shows them. The banned have none."""
    if career.name in aliases.by_name:
        raise no_such_player()
    by_game = defaultdict(WinCounts, {game: WinCounts() for game in GAMES})
    for (game, _), record in career.records.items():
        by_game[game].add(record)
    return {
        "id": player_id(career.name),
        "name": career.name,
        "bot": career.bot,
        "house": career.house,
        "records": [{"game": game, **vars(record)} for game, record in by_game.items()],
        "ladders": [
            {"id": it["id"], "name": it["name"], "status": it["status"], "game": it["game"]}
            | vars(career.records[it["game"], it["id"]])
            for it in ladders
        ],
    }
