"""Making all derived data again from the logs. It is safe beside a running service."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from domain.errors import TooNew
from domain.ladders.outcomes import ending_record
from domain.ladders.state import Ladder
from domain.table.state import Table
from service.announcements import Announcements, PlayersBanned
from service.disputes.commands import Disputes
from service.errors import CorruptLog
from service.games import planner
from service.ladders.writer import LadderWriter
from service.storage.admin_log import AdminLog
from service.storage.games import GameRepository
from service.storage.ladder_log import LadderLog
from service.storage.ladders import LadderRepository
from service.storage.optimistic import load_decide_append
from service.storage.rebuilder import Partition, Rebuilder
from service.storage.tasks import Due


@dataclass
class RebuildReport:
    games: int = 0
    ladders: dict[str, Ladder] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def ladder_of(self, table: Table) -> Ladder | None:
        return self.ladders.get(table.created["ladder"] or "")

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Note a log that cannot be read, and go on: it must not hold up the others."""
        try:
            yield
        except (CorruptLog, TooNew) as error:
            self.problems.append(str(error))


@dataclass(frozen=True)
class Rebuild:
    rebuilder: Rebuilder
    games: GameRepository
    ladders: LadderRepository
    ladder_writer: LadderWriter
    disputes: Disputes
    admin_log: AdminLog
    announcements: Announcements

    def run(self, track: Callable[[list[str]], Iterable[str]] = iter) -> RebuildReport:
        """Rebuild every index, summary and task. `track` wraps the games' ids, to show progress."""
        report = RebuildReport()
        for ladder_id in self.rebuilder.stored_ids("ladder"):
            with report.noting_problems():
                self.ladders.summarise_again(ladder_id)
                report.ladders[ladder_id] = self._load_ladder(ladder_id).ladder
        game_ids = self.rebuilder.stored_ids("game")
        in_redis = set(game_ids)
        archived = [each for each in self.rebuilder.archived_ids() if each not in in_redis]
        tracked = iter(track(game_ids + archived))
        for partition in self.rebuilder.partitions():
            for ladder_id in filter(partition.holds, report.ladders):
                report.ladders[ladder_id] = self._rebuild_ladder(partition, ladder_id)
            for game_id in islice(tracked, sum(map(partition.holds, game_ids))):
                with report.noting_problems():
                    self._rebuild_game(partition, game_id, report)
            partition.remove_orphans()
        self.rebuilder.rewrite_archived(self._archived_games(tracked, report))
        for game_id in self.rebuilder.stored_ids("disputes"):
            with report.noting_problems():
                self.disputes.reindex(game_id)
        # The task of a closed account may have been lost with the schedule.
        if closed := list(self.admin_log.restrictions().closed.values()):
            self.announcements.announce(PlayersBanned(closed, are_closed=True))
        return report

    def _rebuild_ladder(self, partition: Partition, ladder_id: str) -> Ladder:
        return load_decide_append(
            lambda: self._load_ladder(ladder_id),
            lambda log: log,
            lambda log: partition.rewrite_ladder(log, self.ladder_writer.pair_now(ladder_id)),
            f"ladder {ladder_id}",
        ).ladder

    def _rebuild_game(self, partition: Partition, game_id: str, report: RebuildReport) -> None:
        def rewrite(table: Table) -> bool:
            # A game that its ladder has counted need not be announced to it again.
            is_counted = _counted_result(table, report) is not None
            schedule = planner.clock_task(table) if is_counted else planner.plan(table)
            return partition.rewrite_game(table, schedule)

        table = load_decide_append(
            lambda: self._load_table(game_id), lambda table: table, rewrite, f"game {game_id}"
        )
        _count(table, report)

    def _archived_games(
        self, game_ids: Iterable[str], report: RebuildReport
    ) -> Iterator[tuple[Table, list[Due]]]:
        """Yield each game to list, with the news of its ending if its ladder waits for that."""
        for game_id in game_ids:
            with report.noting_problems():
                table = self._load_table(game_id)
                if (head := _recorded_hash(table, report)) != table.hash:
                    self.rebuilder.bring_back(game_id, head)
                    table = self._load_table(game_id)
                _count(table, report)
                ladder = report.ladder_of(table)
                if ladder and ladder.has_lost(game_id):
                    self.rebuilder.unlist_archived(game_id)
                    continue
                is_awaited = ladder and game_id in ladder.playing
                yield table, planner.bots_or_ending_task(table) if is_awaited else []

    def _load_ladder(self, ladder_id: str) -> LadderLog:
        if log := self.ladders.history(ladder_id):
            return log
        raise CorruptLog(f"the stored log of ladder {ladder_id} is empty")

    def _load_table(self, game_id: str) -> Table:
        if log := self.games.load(game_id):
            return log.table
        raise CorruptLog(f"the stored log of game {game_id} is empty")


def _count(table: Table, report: RebuildReport) -> None:
    report.games += 1
    ending = table.result and ending_record(table, table.result, [])
    logged = [seat.name for seat in table.seats], ending and ending.get("ranks")
    if (counted := _counted_result(table, report)) and counted != logged:
        report.problems.append(f"game {table.id} was rated otherwise than its own log says")
    elif _recorded_hash(table, report) != table.hash:
        report.problems.append(f"game {table.id} has another log than its ladder has recorded")


def _recorded_hash(table: Table, report: RebuildReport) -> str:
    """Return the last hash of a game as its ladder has it. With none, return the table's own."""
    ladder = report.ladder_of(table)
    game = ladder.games.get(table.id) if ladder else None
    return game.last_hash if game and game.last_hash else table.hash


def _counted_result(table: Table, report: RebuildReport) -> tuple[list[str], list[int]] | None:
    """Return the players and ranks with which a game's ladder counted it, if it did."""
    ladder = report.ladder_of(table)
    if not ladder or not (game := ladder.games.get(table.id)) or not game.is_counted:
        return None
    players = ladder.players_of(game)
    return players, (game.ranks or [])[: len(players)]
