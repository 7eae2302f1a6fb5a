"""Reading games: one by its id, a player's own, and searches."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from domain.log.timestamps import to_millis
from service.common.checks import check_seq
from service.errors import RequestError
from service.games.access import is_member, require_access
from service.games.open_tables import OpenTables
from service.games.results import EventRange, Found, GameAt
from service.players.caller import Caller, Player
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.game_search import GameSearch
from service.storage.games import GameRepository

_JUST_ENDED_MS = 60_000
_MOST_OWN_GAMES = 2000
_MOST_INVITATIONS = 50
"""Anyone can reserve a seat for anyone, so invitations are bounded apart from a player's games."""


@dataclass(frozen=True)
class GameQueries:
    games: GameRepository
    index: GameIndex
    open_tables: OpenTables
    clock: Clock

    def open(self, game_id: str, caller: Caller) -> GameLog:
        """Return a game's log, if the caller may see that game."""
        return self.visit(self.games.load(game_id), caller)

    def open_many(self, game_ids: Iterable[str], caller: Caller) -> list[GameLog]:
        """Open games in one round trip. Leave out any that the caller cannot read."""
        logs = []
        for log in self.games.load_readable(game_ids):
            with suppress(RequestError):
                logs.append(self.visit(log, caller))
        return logs

    def visit(self, log: GameLog | None, caller: Caller) -> GameLog:
        """Return a log that the caller may see. A table stays on offer while its people look."""
        log = require_access(log, caller)
        if log.table.status == "waiting" and is_member(log.table, caller):
            self.open_tables.note_visit(log.table)
        return log

    def moment(self, game_id: str, caller: Caller, at: int | None) -> GameAt:
        """Return a game as it is now, or as it was just after the event `at`."""
        log = self.open(game_id, caller)
        check_seq("at", at or 0, log.table.seq)
        table = log.table
        if at and at < table.seq:
            return GameAt(log, log.table_at(at), is_past=True)
        return GameAt(log, table)

    def events(self, game_id: str, caller: Caller, after: int, limit: int) -> EventRange:
        log = self.open(game_id, caller)
        check_seq("after", after, log.table.seq)
        return EventRange(log, after, limit)

    def search(self, search: GameSearch, limit: int, cursor: str | None) -> Found:
        games = self.index.matching(search, cursor, limit + 1)
        return Found(games, not search.takes_private, limit, is_paged=True)

    def is_playing(self, game_id: str, player: Player) -> bool:
        """Say, without loading it, whether a player sits in a game that is on or has just ended."""
        log = self.games.cached(game_id)
        if log and log.table.seat_of(player.name) is not None:
            return (
                not log.table.result or self.clock.ms() - to_millis(log.table.at) < _JUST_ENDED_MS
            )
        return self.index.sits_in(player.name, game_id)

    def seated_ids(self, player: Player) -> list[str]:
        """Return the ids of the unfinished games in which a player sits."""
        return self.index.unfinished_ids("seated", player.name, _MOST_OWN_GAMES)

    def hosted_ids(self, player: Player) -> list[str]:
        """Return the ids of the unfinished games that a player created."""
        return self.index.unfinished_ids("hosted", player.name, _MOST_OWN_GAMES)

    def unfinished(self, caller: Caller) -> list[GameAt]:
        """Return the games where the caller has a seat, or one reserved."""
        player = caller.require_player()
        invited = self.index.unfinished_ids("invited", player.name, _MOST_INVITATIONS)
        logs = self.games.load_readable(sorted({*self.seated_ids(player), *invited}, reverse=True))
        games = [GameAt(log, log.table) for log in logs]
        return [it for it in games if not (it.table.result or caller.only_watches(it.table))]

    def hosted(self, player: Player) -> Found:
        """Return the unfinished games that a player created."""
        ids = self.hosted_ids(player)
        return Found(self.index.summaries(ids), is_public=False, limit=len(ids))
