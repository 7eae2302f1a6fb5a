"""Finding games. `GameRepository` keeps these indexes up to date with each write."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from domain.games.registry import GAMES
from domain.table.state import Status
from domain.table.views import Summary
from service.storage.ids import is_id
from service.storage.paging import Page
from service.storage.redis import indexes, keys
from service.storage.redis.connection import Database

Role = Literal["hosted", "seated", "invited"]
"""What a player is to an unfinished game: its creator, in a seat, or with a seat reserved."""

_IDS_A_READ = 500


class GameSearch(NamedTuple):
    """Which public games are wanted. A field that is left out matches every game."""

    games: Sequence[str] = ()
    status: Status | None = None
    player: str | None = None
    ladder: str | None = None


class GameIndex:
    def __init__(self, db: Database) -> None:
        self._db = db

    def page(self, search: GameSearch, limit: int, cursor: str | None) -> Page[Summary]:
        """Return one page of the matching games, newest first."""
        return indexes.page(self._db, _index_names(search), limit, cursor)

    def ids(self, search: GameSearch) -> Iterator[str]:
        """Yield the id of every matching game, newest first."""
        names, cursor = _index_names(search), None
        while some := indexes.newest(self._db, names, _IDS_A_READ, cursor):
            yield from some
            cursor = some[-1]

    def count(self, search: GameSearch) -> int:
        return sum(indexes.count(self._db, name) for name in _index_names(search))

    def unfinished_ids(self, role: Role, player: str, most: int) -> list[str]:
        """Return the ids of a player's unfinished games, private ones too, newest first."""
        return indexes.newest(self._db, [keys.player_index(role, player)], most)

    def count_unfinished(self, role: Role, player: str) -> int:
        return indexes.count(self._db, keys.player_index(role, player))

    def summaries(self, game_ids: Sequence[str]) -> list[Summary]:
        return indexes.summaries(self._db, game_ids)


def _index_names(search: GameSearch) -> list[str]:
    if search.ladder is not None and not is_id(search.ladder):
        return []
    return [
        keys.game_index(game, status, search.player, search.ladder)
        for game in search.games or GAMES
        for status in ([search.status] if search.status else get_args(Status))
    ]
