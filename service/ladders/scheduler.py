"""What workers do for ladders: start games and record results. All of it is safe to repeat."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from random import Random

from domain.games.registry import GAMES
from domain.ladders.figures import seat_figures
from domain.ladders.outcomes import Ending, independent_groups, records_for_endings
from domain.ladders.progress import has_house_bot, milestone, next_look, next_records
from domain.ladders.records import Record
from domain.ladders.state import Ladder
from domain.ladders.tables import table_options, table_places
from domain.log.timestamps import to_millis
from service.announcements import GamesEnded
from service.games.statements import proofs_in
from service.games.writer import GameWriter
from service.ladders.budgets import BotBudgets
from service.ladders.writer import LadderWriter, pairing_task, require_ladder
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.faults import FaultRepository
from service.storage.game_log import EntryKeys
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository
from service.storage.submissions import SubmissionRepository
from service.storage.tasks import Due

_RECORDS_A_JOB = 32
_RETRY_MS = 10_000
_random = Random()


@dataclass(frozen=True)
class LadderScheduler:
    writer: LadderWriter
    ladders: LadderRepository
    game_writer: GameWriter
    games: GameRepository
    faults: FaultRepository
    submissions: SubmissionRepository
    budgets: BotBudgets
    capacity: Capacity
    clock: Clock

    def record_games(self, ended: GamesEnded) -> None:
        """Count games that have ended, unless their ladders have done so already."""
        ids = [log.table.id for log in ended.logs]
        faults = dict(zip(ids, self.faults.counts(ids), strict=True))
        endings: defaultdict[str, list[Ending]] = defaultdict(list)
        for log in ended.logs:
            table = log.table
            counts = [faults[table.id][seat] for seat in range(len(table.seats))]
            figures = seat_figures(log.events(0, table.seq), counts)
            endings[table.created["ladder"] or ""].append(Ending(table, figures, proofs_in(log)))
        for ladder_id, own in endings.items():
            for group in independent_groups(own):
                self.writer.update(ladder_id, partial(records_for_endings, endings=group))
        self.faults.forget([game_id for game_id in ids if faults[game_id]])

    def start_games(self, ladder_id: str) -> None:
        """Record what is due, then create the new games. The task stays due until all exist.

        Games with house bots are charged to the ladder's creator here, as they start.
        """
        if not self.capacity.has_room_for_games():
            later = Due(pairing_task(ladder_id), self.clock.ms() + _RETRY_MS)
            self.ladders.reindex(require_ladder(self.ladders, ladder_id), [later])
            return
        budget = self.ladders.secrets(ladder_id).get("budget", [])

        def decide(ladder: Ladder) -> list[Record]:
            if self._lacks_runner(ladder):
                due = milestone(ladder, self.clock.now())
                return [due] if due and due["type"] == "ended" else []
            allowance = self.budgets.allowance(budget) if budget and ladder.terms["bots"] else None
            now, new_id = self.clock.now(), self.clock.new_id
            return next_records(ladder, now, _random, new_id, _RECORDS_A_JOB, allowance)

        change = self.writer.append(ladder_id, decide, [])
        log = require_ladder(self.ladders, ladder_id) if change.records else change.log
        self.budgets.charge(budget, sum(has_house_bot(log.ladder, each) for each in change.records))
        self._create_missing_games(log.ladder)
        at = next_look(log.ladder, self.clock.now(), _random)
        due = to_millis(at) if at else None
        if due and self._lacks_runner(log.ladder):
            due = max(due, self.clock.ms() + _RETRY_MS)
        self.ladders.reindex(log, [Due(pairing_task(ladder_id), due)])

    def _lacks_runner(self, ladder: Ladder) -> bool:
        return ladder.terms["hosted"] and not self.submissions.has_runner(ladder.id)

    def _create_missing_games(self, ladder: Ladder) -> None:
        terms, playing = ladder.terms, dict(ladder.playing)
        game = GAMES[terms["game"]]
        options = table_options(game, terms)
        for game_id in self.games.missing(list(playing)):
            names, joining = playing[game_id].seats, ladder.games[game_id].joining
            places = table_places(ladder, names)
            players = [
                name
                for name in names
                if ladder.entrants[name].kind == "player" and name not in joining
            ]
            keys = {
                name: key
                for name, key in zip(names, ladder.games[game_id].keys, strict=False)
                if key
            }
            is_required = terms["signed_entries"] or terms["hosted"]
            entry_keys = EntryKeys(keys, is_required) if keys else None
            log = self.game_writer.create(
                game_id,
                game,
                places,
                options,
                seated=players,
                entry_keys=entry_keys,
                ladder=ladder.id,
            )
            if log.table.result:  # it existed: a restore can bring back a pairing but not its task
                self.record_games(GamesEnded([log]))
