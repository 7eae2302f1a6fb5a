"""What one worker process does: it keeps its own copy of each bot running, and plays games."""

import json
import os
from dataclasses import dataclass, field

from domain.analysis.luck import total_luck
from domain.log.chain import Event
from roost.arena.game import HOUSE, Outcome, play_game
from roost.arena.schedule import Match
from roost.bots import Bot, Move, Position
from roost.bots.calling import BotFailure
from roost.bots.isolated import FAILURES_TO_FORFEIT, RunOptions, isolated_bot, require_loading
from roost.bots.programs import Program

MOVE_SECONDS = 60
_MAX_RUNNING_BOTS = 32
_ERROR_BYTES_A_GAME = 64 * 1024


@dataclass(frozen=True)
class Setup:
    """All that a worker needs. `bots` has a house bot's name or a program for each entrant.

    In a tournament, bots share nothing, their standard error is collected, and one that does not
    load forfeits its games. In the arena that is an error, because there would be no match.
    """

    match: Match
    bots: tuple[str | Program, ...]
    move_seconds: float = MOVE_SECONDS
    keep_replays: bool = False
    measures_luck: bool = False
    hides_names: bool = False
    throwaway_key: bytes = field(default_factory=lambda: os.urandom(32))


class _Entrant:
    """A user's bot, with its standard error and its record of answering."""

    def __init__(self, program: Program, setup: Setup) -> None:
        options = RunOptions(setup.move_seconds, module_random="shared")
        if setup.match.is_tournament:
            options = RunOptions(setup.move_seconds, self._collect, module_random="seeded")
        options.hides_names = setup.hides_names
        self.bot = isolated_bot(program, options)
        self._errors = bytearray()
        self._has_answered, self._timeouts = False, 0
        self._timeouts_to_give_up = FAILURES_TO_FORFEIT * setup.match.seats

    def __call__(self, position: Position) -> Move:
        # Otherwise a bot that always hangs would cost three moves' time in every one of its games.
        if not self._has_answered and self._timeouts >= self._timeouts_to_give_up:
            problem = "was not asked: it hung in every seat, and has never answered"
            raise BotFailure(problem, forfeits=True)
        try:
            move = self.bot(position)
        except BotFailure as failure:
            self._timeouts += failure.timed_out
            raise
        self._has_answered = True
        return move

    def on_game_end(self, final: Position) -> None:
        self.bot.on_game_end(final)

    def take_errors(self) -> str:
        text = self._errors.decode(errors="replace")
        self._errors.clear()
        return text

    def _collect(self, data: bytes) -> None:
        self._errors += data[: _ERROR_BYTES_A_GAME - len(self._errors)]


class Worker:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._bots: list[Bot] = [
            HOUSE[bot] if isinstance(bot, str) else _Entrant(bot, setup) for bot in setup.bots
        ]
        self._running: dict[_Entrant, None] = {}  # the one that played longest ago is first

    def play(self, number: int) -> Outcome:
        setup, match = self._setup, self._setup.match
        seated = [self._bots[entrant] for entrant in match.seating(number)]
        isolated = {seat: bot for seat, bot in enumerate(seated) if isinstance(bot, _Entrant)}
        for entrant in isolated.values():
            self._prepare(entrant)
        outcome, events = play_game(match, self._bots, number, keep_log=setup.keep_replays)
        for seat, entrant in isolated.items():
            outcome.seats[seat].errors = entrant.take_errors()
        if setup.measures_luck:
            for own, luck in zip(outcome.seats, total_luck(events), strict=True):
                own.luck = luck
        if setup.keep_replays:
            outcome.replay = self._replay(events)
        return outcome

    def close(self, *, gently: bool = True) -> None:
        for entrant in self._running:
            entrant.bot.stop(gently=gently)

    def _prepare(self, entrant: _Entrant) -> None:
        is_new = entrant not in self._running
        self._running[entrant] = self._running.pop(entrant, None)
        if is_new and not self._setup.match.is_tournament:
            require_loading(entrant.bot)
        if len(self._running) > _MAX_RUNNING_BOTS:
            idle = next(iter(self._running))
            del self._running[idle]
            idle.bot.stop()

    def _replay(self, events: list[Event]) -> str:
        # Imported here because most matches keep no replays, and a short one would feel the cost.
        from roost.evidence.protocol.signatures import Signer
        from roost.evidence.verifier.game import replay_of

        replay = replay_of(events, Signer(self._setup.throwaway_key))
        return json.dumps(replay, ensure_ascii=False) + "\n"
