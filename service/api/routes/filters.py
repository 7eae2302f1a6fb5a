"""The filters that every search for games takes."""

from typing import Any, TypedDict

from domain.log.schema import Name
from domain.table.state import Status
from service.common.choices import GameName
from service.games.periods import period
from service.players.accounts import Accounts
from service.storage.game_search import GameSearch


class Filters(TypedDict, total=False):
    game: GameName
    status: Status
    player: Name
    ladder: str
    opponent: Name
    winner: Name
    loser: Name
    since: str
    until: str


def search_of(query: Any, accounts: Accounts) -> GameSearch:
    """Return the search that a query's `Filters` ask for."""
    since, until = period(query.get("since"), query.get("until"))
    plain = "status", "player", "ladder", "opponent", "winner", "loser"
    return GameSearch(
        games=[query["game"]] if "game" in query else [],
        since=since,
        until=until,
        **{name: query.get(name) for name in plain},
    ).with_names(lambda name: accounts.house_bot_meant(name) or name)
