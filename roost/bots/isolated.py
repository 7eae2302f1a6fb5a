"""Bots that run in a process of their own. Each is called like any other bot.

A process that fails is stopped, and is started again for the next move.
"""

import json
import random
import re
import sys
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import orjson

from roost.bots.anonymity import Anonymiser
from roost.bots.calling import BotFailure, as_legal
from roost.bots.host import random_state
from roost.bots.loading import BotNotLoaded
from roost.bots.position import Move, Position
from roost.bots.process import LineProcess
from roost.bots.programs import Program

FAILURES_TO_FORFEIT = 3
MIN_LOAD_SECONDS = 10
"""A Python bot is imported before its clock starts. It has a move's time for that, or this."""
START_SECONDS = 5
"""A program's clock starts when it reads its first line, or after this long."""

_HANGS_TO_STOP_TELLING = 3
_MOST_UNTOLD = 100
_GREETING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"on_game_end"\s*:\s*(true|false)\s*\}')


def copy_to_stderr(data: bytes) -> None:
    sys.stderr.buffer.write(data)
    sys.stderr.buffer.flush()


@dataclass
class RunOptions:
    """How a bot is run.

    `while_thinking` is called often with the seconds that the move has taken so far, and
    `while_ending` likewise when the bot is told of an ending. Either may raise `BotFailure`.
    `module_random` is for a Python bot's `random` module: "own" leaves it alone, "seeded" seeds it
    for each game, and "shared" keeps it in step with this process's, as if the bot ran here.
    """

    move_seconds: float
    on_errors: Callable[[bytes], None] = copy_to_stderr
    while_thinking: Callable[[float], None] = lambda seconds: None
    module_random: Literal["own", "seeded", "shared"] = "own"
    while_ending: Callable[[float], None] = lambda seconds: None
    hides_names: bool = False


class _Clock:
    """Times one task. Calling it raises `BotFailure` once the time is up."""

    def __init__(self, limit: float, task: str, report: Callable[[float], None]) -> None:
        self._limit, self._task, self._report = limit, task, report
        self.began = time.monotonic()

    def __call__(self) -> None:
        seconds = time.monotonic() - self.began
        if seconds > self._limit:
            problem = f"hung: it did not {self._task} within {self._limit:g} s"
            raise BotFailure(problem, timed_out=True)
        self._report(seconds)


class IsolatedBot(ABC):
    """A bot in another process. Calling it raises `BotFailure` if it gives no move.

    `wants_endings` says whether it asks to be told how games end. It is None until that is known.
    """

    def __init__(self, program: Program, options: RunOptions) -> None:
        self._program, self.options = program, options
        self._process: LineProcess | None = None
        # For each game that the process knows: how many events it has, and the last one's hash.
        self._sent: dict[str, tuple[int, str]] = {}
        self._finished: list[str] = []  # games that the process has yet to hear have ended
        self._failures: Counter[str] = Counter()  # by game, in a row
        self.wants_endings: bool | None = None
        self._untold: deque[Position] = deque(maxlen=_MOST_UNTOLD)
        self._hangs_at_endings = 0  # in a row
        self._as_shown = Anonymiser().position if options.hides_names else lambda it: it

    def __call__(self, position: Position) -> Move:
        position = self._as_shown(position)
        game = position.snapshot["id"]
        try:
            answer = self._request(position, self.options.while_thinking)
        except BotFailure as failure:
            self._failures[game] += 1
            failure.forfeits |= self._failures[game] >= FAILURES_TO_FORFEIT
            raise
        del self._failures[game]
        if isinstance(answer, str):
            raise BotFailure(answer)
        return answer

    def on_game_end(self, final: Position) -> None:
        """Tell the bot how a game ended, if it asks, and drop what is kept about that game.

        A game may end before the bot has been heard from. It is then told with the next ending.
        Raise `BotFailure` if the bot fails; that does not count towards a forfeit.
        """
        self._untold.append(final := self._as_shown(final))
        problems = []
        while self._untold and self.wants_endings is not None:
            position = self._untold.popleft()
            game = position.snapshot["id"]
            if self.wants_endings and self._hangs_at_endings < _HANGS_TO_STOP_TELLING:
                problems.append(self._tell(position))
            if self._sent.pop(game, None):
                self._finished.append(game)
        del self._failures[final.snapshot["id"]]
        if any(problems):
            raise BotFailure("\n".join(filter(None, problems)))

    def start(self) -> None:
        """Start the process if it is not running. Raise `BotNotLoaded` or `BotFailure`."""
        if not self._process:
            program = self._program
            self._process = LineProcess(
                program.command, program.folder, self.options.on_errors, self._without_greeting
            )
            self._sent.clear()

    def stop(self, *, gently: bool = True) -> None:
        process, self._process = self._process, None
        if process:
            process.stop(gently=gently)

    def _tell(self, final: Position) -> str | None:
        """Send a final position, and return the problem if that fails."""
        try:
            answer = self._request(final, self.options.while_ending)
        except BotFailure as failure:
            self._hangs_at_endings = self._hangs_at_endings + 1 if failure.timed_out else 0
            if self._hangs_at_endings < _HANGS_TO_STOP_TELLING:
                return str(failure)
            return f"{failure}. After {_HANGS_TO_STOP_TELLING} hangs in a row, it is told no more"
        self._hangs_at_endings = 0
        return answer if isinstance(answer, str) else None

    def _request(self, position: Position, while_thinking: Callable[[float], None]) -> Move | str:
        """Ask the process, which is started if need be, and stopped if it fails."""
        try:
            self.start()
            clock = _Clock(self.options.move_seconds, "answer", while_thinking)
            answer = self._ask(position, clock)
        except BaseException as error:
            self.stop(gently=False)
            failure = BotFailure(f"did not load: {error}") if type(error) is BotNotLoaded else error
            raise failure from None
        self._sent.setdefault(position.snapshot["id"], (0, ""))
        self._finished.clear()
        return answer

    @abstractmethod
    def _ask(self, position: Position, clock: _Clock) -> Move | str:
        """Return the move, or a problem after which the process can go on.

        The move for a final position is empty.
        """

    def _without_greeting(self, output: bytes) -> bytes:
        return output

    def _exchange(self, message: object, clock: Callable[[], None]) -> Any:
        """Send a message, unless it is None, and return the answer."""
        assert self._process
        line = b"" if message is None else orjson.dumps(message) + b"\n"
        answer = self._process.exchange(line, clock)
        try:
            return json.loads(answer)
        except (ValueError, RecursionError):
            text = answer[:80].decode(errors="replace")
            fix = "write anything but the move to standard error"
            raise BotFailure(f"printed {text!r}, which is not JSON; {fix}") from None

    def _unseen_events(self, position: Position, clock: _Clock) -> tuple[int, Sequence[Any]]:
        """Return how many of the events that the process has still hold, and those after them."""
        began = time.monotonic()
        events, game = position.events, position.snapshot["id"]
        clock.began += time.monotonic() - began  # waiting for a server is not the bot's time
        count, last_hash = self._sent.get(game, (0, ""))
        if count and (count > len(events) or events[count - 1]["hash"] != last_hash):
            count = 0  # the server's log was restored to an earlier point
        self._sent[game] = len(events), events[-1]["hash"]
        return count, events[count:]


class ExecBot(IsolatedBot):
    """A program in any language. docs/reference/bots.md describes its lines."""

    _last_asked: LineProcess | None = None
    _has_answered = False
    _was_deaf = False  # it has let `START_SECONDS` pass without reading, so it may never read

    def _ask(self, position: Position, clock: _Clock) -> Move:
        is_starting = self._process is not self._last_asked
        self._last_asked = self._process
        snapshot, game = position.snapshot, position.snapshot["id"]
        was_known = game in self._sent
        kept, events = self._unseen_events(position, clock)
        if was_known and not kept:
            self._finished.append(game)
        turn = {
            "snapshot": snapshot,
            "events": events,
            "seed": position.random.getrandbits(32),
            "finished": self._finished,
        }
        answer = self._exchange(turn, self._after_start(clock) if is_starting else clock)
        self._has_answered = True
        self.wants_endings = bool(self.wants_endings)  # a greeting comes before any answer
        if snapshot.get("result"):
            if answer == {}:
                return {}
            raise BotFailure(f"printed {json.dumps(answer)[:80]}; answer a game's end with {{}}")
        if move := as_legal(answer, snapshot):
            return move
        raise BotFailure(f"printed {json.dumps(answer)[:80]}, which is not a legal move")

    def _without_greeting(self, output: bytes) -> bytes:
        """Note and remove the line by which a program says whether to tell it how games end."""
        if greeting := _GREETING.match(output):
            self.wants_endings = greeting[1] == b"true"
            return output[greeting.end() :]
        return output

    def _after_start(self, clock: _Clock) -> Callable[[], None]:
        """Hold a clock while a new process starts. Otherwise a slow start would fail for ever."""
        process, limit = self._process, time.monotonic() + START_SECONDS
        assert process

        def check() -> None:
            if (self._has_answered or not self._was_deaf) and process.has_unread_input():
                if time.monotonic() < limit:
                    clock.began = time.monotonic()
                else:
                    self._was_deaf = True
            clock()

        return check


class FunctionBot(IsolatedBot):
    """A Python function, which `roost.bots.host` calls in another process."""

    def __init__(self, program: Program, options: RunOptions) -> None:
        super().__init__(program, options)
        self._shared_state: object = None  # of the `random` module, as the process has it

    def start(self) -> None:
        if self._process:
            return
        super().start()
        limit = max(self.options.move_seconds, MIN_LOAD_SECONDS)
        clock = _Clock(limit, "load", self.options.while_thinking)
        loaded = self._exchange(None, clock)
        if problem := loaded.get("problem"):
            raise BotNotLoaded(problem)
        self.wants_endings = bool(loaded.get("on_game_end"))

    def _ask(self, position: Position, clock: _Clock) -> Move | str:
        answer = self._exchange(self._turn(position), clock)
        if "send_events" in answer:
            answer = self._exchange(self._unseen_events(position, clock), clock)
        if self.options.module_random == "shared" and "module_random" in answer:
            self._shared_state = state = random_state(answer["module_random"])
            random.setstate(state)
        return str(answer["problem"]) if "problem" in answer else dict(answer["move"])

    def _turn(self, position: Position) -> dict[str, Any]:
        mode, is_new = self.options.module_random, position.snapshot["id"] not in self._sent
        turn: dict[str, Any] = {"snapshot": position.snapshot, "shares_random": mode == "shared"}
        turn["finished"] = self._finished
        if is_new:
            turn["random"] = position.random.getstate()
        if mode == "seeded" and is_new:
            turn["module_random"] = random.Random(position.random.getrandbits(128)).getstate()
        elif mode == "shared" and (is_new or random.getstate() != self._shared_state):
            turn["module_random"] = self._shared_state = random.getstate()
        return turn


def isolated_bot(program: Program, options: RunOptions) -> IsolatedBot:
    """Make the bot for a program. Its process starts when it is first needed."""
    return (FunctionBot if program.is_function else ExecBot)(program, options)


def require_loading(bot: IsolatedBot) -> None:
    """Start a bot before any game. Raise `BotNotLoaded` if that fails in any way."""
    try:
        bot.start()
    except (BotFailure, BotNotLoaded) as error:
        bot.stop(gently=False)
        raise BotNotLoaded(f"the bot {error}" if type(error) is BotFailure else error) from None
