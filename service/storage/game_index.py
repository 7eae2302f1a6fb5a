"""Finding games, in Redis and in the archive. Each write keeps the indexes up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, get_args

from domain.games.registry import GAMES
from domain.names import player_id
from domain.table.state import Status
from domain.table.views import Summary
from service.storage.archive import Archive
from service.storage.game_search import GameSearch, participations
from service.storage.ids import is_id
from service.storage.redis import indexes, keys
from service.storage.redis.connection import Database
from service.storage.win_counts import WinCounts, WinCountsByLadder

Role = Literal["hosted", "seated", "invited"]
"""What a player is to an unfinished game: its creator, in a seat, or with a seat reserved."""

_IDS_A_READ = 500


class GameIndex:
    def __init__(self, db: Database, archive: Archive) -> None:
        self._db = db
        self._archive = archive

    def matching(
        self, search: GameSearch, before: str | None = None, at_once: int = _IDS_A_READ
    ) -> Iterator[Summary]:
        """Yield every matching game that is older than the id `before`, newest first."""
        if search.ladder is not None and not is_id(search.ladder):
            return
        while True:
            # Redis is read first, so a game that moves meanwhile is seen twice and never missed.
            live = list(islice(self._in_redis(search, before, at_once), at_once))
            oldest = live[-1]["id"] if len(live) == at_once else search.id_range(before)[0]
            archived = self._archive.matching(search, before, at_once, oldest)
            found = {game["id"]: game for game in (*archived, *live)}
            newest = sorted(found, reverse=True)[:at_once]
            # After a restore, Redis may have another version of a game, and that one counts.
            others = self.summaries(list(set(newest) - {game["id"] for game in live}))
            found |= {game["id"]: game for game in others}
            left_out = {game["id"] for game in others if not search.matches(game)}
            yield from (found[game_id] for game_id in newest if game_id not in left_out)
            if len(newest) < at_once:
                return
            before, at_once = newest[-1], max(at_once, _IDS_A_READ)

    def records(self, name: str) -> WinCountsByLadder:
        """Count a player's public games, by kind and ladder. One in both stores counts once."""
        player, in_redis = player_id(name), []
        records: WinCountsByLadder = defaultdict(WinCounts)
        for game in self._in_redis(GameSearch(player=name), None, _IDS_A_READ):
            in_redis.append(game["id"])
            records[game["game"], game["ladder"]].add(
                WinCounts.of(game, participations(game)[player])
            )
        for key, counts in self._archive.records(player, without=in_redis).items():
            records[key].add(counts)
        return dict(records)

    def unfinished_ids(self, role: Role, player: str, most: int) -> list[str]:
        """Return the ids of a player's unfinished games, private ones too, newest first."""
        return indexes.newest(self._db, [keys.player_index(role, player)], most)

    def sits_in(self, player: str, game_id: str) -> bool:
        """Say whether a player has a seat in this game, and the game is unfinished."""
        seated = keys.player_index("seated", player)
        return is_id(game_id) and indexes.has(self._db, seated, game_id)

    def count_unfinished(self, role: Role, player: str) -> int:
        return indexes.count(self._db, keys.player_index(role, player))

    def summaries(self, game_ids: Sequence[str]) -> list[Summary]:
        return indexes.summaries(self._db, game_ids)

    def _in_redis(self, search: GameSearch, before: str | None, at_once: int) -> Iterator[Summary]:
        """Read the indexes that narrow the search most, and apply the other filters here."""
        names, (low, high) = _index_names(search), search.id_range(before)
        while True:
            ids = [it for it in indexes.newest(self._db, names, at_once, high) if it >= low]
            yield from filter(search.matches, self.summaries(ids))
            if len(ids) < at_once:
                return
            high, at_once = ids[-1], _IDS_A_READ


def _index_names(search: GameSearch) -> list[str]:
    player = next(iter(search.names()), None)
    status = search.status or ("finished" if search.winner or search.loser else None)
    public = [
        keys.game_index(game, each, player, search.ladder)
        for game in search.games or GAMES
        for each in ([status] if status else get_args(Status))
    ]
    return [*public, keys.player_index("private", search.own)] if search.own else public
