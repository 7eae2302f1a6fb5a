"""The bot of `roost bot`. It runs in its own process, so the runner works even when it hangs."""

import re
import time
from pathlib import Path
from threading import Event

from roost.bots import Move, Position
from roost.bots.calling import BotFailure
from roost.bots.isolated import MIN_LOAD_SECONDS, RunOptions, isolated_bot, require_loading
from roost.bots.programs import Program, program_for
from roost.runner.output import say

_LOAD_SECONDS = 600
_HUNG_SECONDS = 5
_HUNG_FACTOR = 3
_QUICK_SECONDS = 0.02
_MOVES_TO_JUDGE = 20
_SHARE_FOR_AN_ENDING = 0.25
"""How much of a move's time the bot has to hear of an ending. Its other games' clocks run on."""


class WatchedBot:
    """Calls a user's bot, and says when it seems to hang.

    It seems to when a move takes `_HUNG_SECONDS`, and `_HUNG_FACTOR` times its slowest so far. If
    the user has asked to leave, its games are then resigned: they would never be played out.
    """

    def __init__(self, spec: str) -> None:
        options = RunOptions(_LOAD_SECONDS, while_thinking=self._watch)
        program = program_for(spec)
        self._bot = isolated_bot(program, options)
        self.name = _default_name(spec, program)[:32]
        # A function may load its data in its first move. Stopping it then would do so for ever.
        self._least_seconds = MIN_LOAD_SECONDS if program.is_function else 0
        self._leaving = Event()
        self._moves, self._seconds, self._slowest = 0, 0.0, 0.0
        self._has_warned = self._has_given_up = False

    def __enter__(self) -> "WatchedBot":
        require_loading(self._bot)
        return self

    def __exit__(self, *_: object) -> None:
        self._bot.stop()

    def begin(self, leaving: Event) -> None:
        """Begin to play. `leaving` is set when the user asks to leave the ladder."""
        self._leaving = leaving

    def is_quick(self) -> bool:
        """Return whether the bot has shown that it thinks only briefly, on average."""
        return self._moves >= _MOVES_TO_JUDGE and self._seconds < self._moves * _QUICK_SECONDS

    @property
    def wants_endings(self) -> bool:
        return bool(self._bot.wants_endings)

    def on_game_end(self, final: Position) -> None:
        seconds = final.snapshot["options"]["move_seconds"] or _LOAD_SECONDS
        self._bot.options.move_seconds = seconds * _SHARE_FOR_AN_ENDING
        self._bot.on_game_end(final)

    def __call__(self, position: Position) -> Move:
        if self._has_given_up:
            return {"type": "resign"}
        seconds = position.snapshot["options"]["move_seconds"]
        self._bot.options.move_seconds = max(seconds or _LOAD_SECONDS, self._least_seconds)
        began = time.monotonic()
        move = self._bot(position)
        took = time.monotonic() - began
        self._moves, self._seconds = self._moves + 1, self._seconds + took
        self._slowest = max(self._slowest, took)
        self._has_warned = False
        return move

    def _watch(self, seconds: float) -> None:
        if seconds < max(_HUNG_SECONDS, _HUNG_FACTOR * self._slowest):
            return
        if self._leaving.is_set():
            self._has_given_up = True
            raise BotFailure("hangs, so it resigns its games in order to leave", forfeits=True)
        if not self._has_warned:
            self._has_warned = True
            say(f"The bot has not answered for {seconds:.0f} s. It may hang; all its games wait.")


def _default_name(spec: str, program: Program) -> str:
    if program.is_function:
        return re.split(r"[./]", spec.rpartition(":")[0].removesuffix(".py"))[-1]
    return Path(program.source or program.command[0]).stem
