"""A submission at play. Whatever it does, its move is ready before the server's clock runs out."""

import threading
import time
from collections.abc import Callable
from datetime import datetime

from roost.bots import Move, Position
from roost.bots.calling import BotFailure
from roost.bots.isolated import IsolatedBot, RunOptions, isolated_bot
from roost.bots.programs import Program

_MOST_SPARE_SECONDS = 3
_SHARE_FOR_AN_ENDING = 0.25
_ERROR_BYTES = 8000


def thinking_seconds(move_seconds: float) -> float:
    """Return a bot's part of the clock. The rest is for stopping it, and sending a move."""
    return move_seconds - min(_MOST_SPARE_SECONDS, move_seconds / 2)


class ErrorLog:
    """The end of what a bot wrote to standard error, and of the reports of its faults."""

    def __init__(self, earlier: str = "") -> None:
        self._bytes = earlier.encode()

    def add(self, data: bytes) -> None:
        self._bytes = (self._bytes + data)[-_ERROR_BYTES:]

    def add_lines(self, *lines: str) -> None:
        self.add("".join(f"{line}\n" for line in lines).encode(errors="replace"))

    def __str__(self) -> str:
        return self._bytes.decode(errors="replace")


class HostedBot:
    """Calls the version that is loaded. `server_time` gives the server's clock, in seconds.

    A game in which the clock moves is void. So no call may outlast the `earliest_deadline` of all
    the games that await the bot, or it could choose to void them.
    """

    def __init__(
        self, server_time: Callable[[], float], earliest_deadline: Callable[[], str | None]
    ) -> None:
        self._server_time, self._earliest_deadline = server_time, earliest_deadline
        self._bot: IsolatedBot | None = None
        self._lock = threading.Lock()
        self._stop_at = 0.0

    def load(self, program: Program, errors: ErrorLog, *, hides_names: bool) -> None:
        """Change to another program. It starts at its first move."""
        options = RunOptions(float("inf"), errors.add, self._watch, while_ending=self._watch)
        options.hides_names = hides_names
        with self._lock:
            self.stop()
            self._bot = isolated_bot(program, options)

    def stop(self) -> None:
        if self._bot:
            self._bot.stop(gently=False)

    @property
    def wants_endings(self) -> bool:
        return bool(self._bot and self._bot.wants_endings)

    def on_game_end(self, final: Position) -> None:
        with self._lock:
            self._set_time(final, _SHARE_FOR_AN_ENDING)
            if self._bot:
                self._bot.on_game_end(final)

    def __call__(self, position: Position) -> Move:
        with self._lock:
            self._set_time(position, 1)
            if not self._bot or time.monotonic() >= self._stop_at:
                raise BotFailure("had no time left for this game", timed_out=True)
            return self._bot(position)

    def _set_time(self, position: Position, share: float) -> None:
        clock = position.snapshot["options"]["move_seconds"]
        seconds, spare = thinking_seconds(clock) * share, clock - thinking_seconds(clock)
        for deadline in filter(None, (position.snapshot["deadline"], self._earliest_deadline())):
            left = datetime.fromisoformat(deadline).timestamp() - self._server_time()
            seconds = min(seconds, left - spare)
        self._stop_at = time.monotonic() + seconds

    def _watch(self, seconds: float) -> None:
        if time.monotonic() >= self._stop_at:
            raise BotFailure("hung, or was too slow: its time ran out", timed_out=True)
