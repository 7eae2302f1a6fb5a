"""Discarding the games that a restore has revived, because their hands may be known.

A game publishes its seed when it ends. Nothing in a restored store shows which games ended after
the backup, so no unfinished game is safe. They are removed rather than ended: an ending would
have the server sign a second history for a game whose true replay may be public.
"""

import time
from dataclasses import dataclass

from domain.table.state import Table
from service.announcements import Announcements, GameDiscarded
from service.errors import StartupError
from service.storage.feed import FeedRepository
from service.storage.games import GameRepository
from service.storage.heartbeats import HeartbeatRepository
from service.storage.optimistic import load_decide_append
from service.storage.rebuilder import Rebuilder

_TWO_HEARTBEATS_SECONDS = 1.0


@dataclass(frozen=True)
class Discard:
    rebuilder: Rebuilder
    games: GameRepository
    announcements: Announcements
    heartbeats: HeartbeatRepository
    feed: FeedRepository

    def unfinished_games(self) -> list[Table]:
        tables = map(self._if_unfinished, self.rebuilder.ids_with_a_clock())
        return [table for table in tables if table]

    def run(self) -> list[Table]:
        """Remove every unfinished game, and return them. A ladder plays others in their place."""
        self._require_no_web_node()
        self.feed.end_all_cursors()
        removed = [table for game in self.unfinished_games() if (table := self._remove(game.id))]
        for table in removed:  # again, as a worker may have looked while it was still there
            self._announce(table)
        return removed

    def _remove(self, game_id: str) -> Table | None:
        return load_decide_append(
            lambda: self._if_unfinished(game_id),
            lambda table: table,
            lambda table: table is None or self._announce_and_remove(table),
            f"game {game_id}",
        )

    def _announce_and_remove(self, table: Table) -> bool:
        self._announce(table)
        return self.rebuilder.remove_game(table)

    def _announce(self, table: Table) -> None:
        self.announcements.announce(GameDiscarded(table, self.rebuilder.has_archived(table.id)))

    def _if_unfinished(self, game_id: str) -> Table | None:
        log = self.games.load(game_id)
        return log.table if log and not log.table.result else None

    def _require_no_web_node(self) -> None:
        before = self.heartbeats.uptime().last_heartbeat
        time.sleep(_TWO_HEARTBEATS_SECONDS)
        if self.heartbeats.uptime().last_heartbeat != before:
            raise StartupError(
                "a web node is running, and its players' new games would be discarded too; "
                "stop every `roost serve` first"
            )
