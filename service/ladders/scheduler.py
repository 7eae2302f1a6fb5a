"""What workers do for ladders: start games and record results. All of it is safe to repeat."""

from dataclasses import dataclass
from random import Random

from domain.games.registry import GAMES
from domain.ladders.outcomes import records_for_ending, records_for_upheld_dispute
from domain.ladders.pairing import next_pairings, next_table
from domain.ladders.records import Paired
from domain.ladders.state import Ladder
from domain.log.events import Place
from domain.log.timestamps import to_millis
from domain.table.state import Table
from service.games.writer import GameWriter
from service.ladders.writer import LadderWriter, pairing_task, require_ladder
from service.storage.clock import Clock
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository
from service.storage.tasks import Due

PATIENCE_MS = 3000
"""How long a ladder stands still before its free players stop waiting for busy opponents."""

_PAIRINGS_A_JOB = 32
_random = Random()


@dataclass(frozen=True)
class LadderScheduler:
    writer: LadderWriter
    ladders: LadderRepository
    game_writer: GameWriter
    games: GameRepository
    clock: Clock

    def record_game(self, table: Table) -> None:
        """Count a game that has ended, unless its ladder has done so already."""
        if ladder_id := table.created["ladder"]:
            self.writer.update(ladder_id, lambda ladder: records_for_ending(ladder, table))

    def void_game(self, table: Table) -> None:
        """Void a game against which a dispute was upheld, if it is a ladder's."""
        if ladder_id := table.created["ladder"]:
            self.writer.update(ladder_id, lambda it: records_for_upheld_dispute(it, table.id))

    def start_games(self, ladder_id: str) -> None:
        """Record new pairings, then create their games. The task stays due until they all exist."""
        change = self.writer.append(ladder_id, self._pair, [])
        log = require_ladder(self.ladders, ladder_id) if change.records else change.log
        self._create_missing_games(log.ladder)
        self.ladders.reindex(log, [Due(pairing_task(ladder_id), self._next_look(log.ladder))])

    def _pair(self, ladder: Ladder) -> list[Paired]:
        impatient = self.clock.ms() >= to_millis(ladder.changed_at) + PATIENCE_MS
        new_id = self.clock.new_id
        return next_pairings(ladder, _random, new_id, _PAIRINGS_A_JOB, impatient=impatient)

    def _next_look(self, ladder: Ladder) -> int | None:
        """Return when another game could start if nothing else happens; None for never."""
        if next_table(ladder, _random):
            return self.clock.ms()
        if next_table(ladder, _random, impatient=True):
            return to_millis(ladder.changed_at) + PATIENCE_MS
        return None

    def _create_missing_games(self, ladder: Ladder) -> None:
        terms, playing = ladder.terms, dict(ladder.playing)
        game = GAMES[terms["game"]]
        options = {**game.fair_options, "move_seconds": terms["move_seconds"], "bot_delay_ms": 0}
        for game_id in self.games.missing(list(playing)):
            names = playing[game_id].seats
            players = [name for name in names if name not in terms["bots"]]
            places: list[Place] = [
                {"kind": "reserved" if name in players else "bot", "name": name} for name in names
            ]
            self.game_writer.create(
                game_id, game, places, options, seated=players, ladder=ladder.id
            )
