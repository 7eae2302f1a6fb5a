"""Plays a bot's turns in many games at once.

One thread sends the moves that are ready in a batch, and gets the next turns with their answers.
Others join games, and one reads the logs of missed turns, so no move or join waits for that.
Only the calling thread runs the bot, so a bot needs no locks.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Protocol

from roost.bots import Answer, Move, Position, ask, penalty, tell
from roost.client import Client, Refused
from roost.client.shapes import Ladder, Snapshot
from roost.runner.counts import PlayCounts
from roost.runner.output import say
from roost.runner.positions import Positions

_JOINING_THREADS = 4
_GATHER_SECONDS = 0.02
"""How long a move that is ready waits for others, to share their request."""
_THINKING_POLL_SECONDS = 0.5
"""How often new turns are fetched while the bot thinks. Games must be joined meanwhile."""
_IDLE_POLL_SECONDS = 10
_TOO_LATE = ("stale", "not_running", "not_your_turn")
_BAD_MOVE = ("invalid", "illegal_move", "too_large", "bad_json")
_REFUSED_PAUSE_SECONDS = 1

Choice = tuple[Snapshot, Answer]


class LadderBot(Protocol):
    @property
    def wants_endings(self) -> bool: ...
    def __call__(self, position: Position) -> Move: ...


class TurnRunner:
    """Answers the turns of one ladder's games. `counts` counts moves, faults and timeouts."""

    def __init__(self, client: Client, bot: LadderBot, ladder: Ladder) -> None:
        self._client, self._bot, self._ladder_id = client, bot, ladder["id"]
        self.counts = PlayCounts(client)
        self._inbox: SimpleQueue[Snapshot | Exception | None] = SimpleQueue()  # for the bot
        self._outbox: SimpleQueue[Choice | None] = SimpleQueue()  # one for each turn in the inbox
        self._caught_up = threading.Event()  # the bot has emptied the inbox
        self._to_join: SimpleQueue[Snapshot] = SimpleQueue()
        self._missed: SimpleQueue[Snapshot] = SimpleQueue()  # turns that may have timed out
        self._unanswered = 0  # turns that have gone into the inbox and not come out of the outbox
        self._newest_seq: dict[str, int] = {}  # by unfinished game, the newest seq received
        self._positions = Positions(client)  # of each game, until the bot has been told its ending
        # A server that does not know `scoring` sends no events with turns.
        self._event_keeper = self._positions if "scoring" in ladder else None
        self._endings: deque[Snapshot] = deque()  # that it has yet to be told
        self._deadlines: dict[tuple[str, int], str | None] = {}  # of the turns that await it

    def earliest_deadline(self) -> str | None:
        """Return the earliest deadline of the turns that the bot has yet to answer."""
        return min(filter(None, self._deadlines.copy().values()), default=None)

    def play_during(self, task: Callable[[], None]) -> None:
        """Answer every turn until `task` returns. A failure in any thread is raised here."""
        joiners = [self._join_forever] * _JOINING_THREADS
        for work in (task, self._exchange_forever, self._count_timeouts_forever, *joiners):
            threading.Thread(target=self._run_thread, args=[work], daemon=True).start()
        while self._answer_waiting_turns():
            # Turns come first, as their clocks run. One ending a round is still enough to keep up.
            while self._endings:
                self._tell(self._endings.popleft())
                if not self._inbox.empty():
                    break
        if self._bot.wants_endings:
            self._tell_the_rest()

    def _answer_waiting_turns(self) -> bool:
        """Wait for the inbox, and handle what it then holds. Return False when play is over."""
        for _ in range(max(1, self._inbox.qsize())):
            if (snapshot := self._inbox.get()) is None:
                return False
            if isinstance(snapshot, Exception):
                raise snapshot
            game_id = snapshot["id"]
            if snapshot["result"]:
                self._endings.append(snapshot)
            elif self._newest_seq.get(game_id) != snapshot["seq"]:
                self._missed.put(snapshot)
                self._outbox.put(None)
            else:
                position = self._positions.position(snapshot)
                self._outbox.put((snapshot, ask(self._bot, position)))
            self._deadlines.pop((game_id, snapshot["seq"]), None)
        if self._inbox.empty():
            self._caught_up.set()
        return True

    def _tell(self, final: Snapshot) -> None:
        """Tell the bot how a game that it sat in ended. The server may send that more than once."""
        if final["id"] not in self._positions.games():
            return
        position = self._positions.position(final)
        self._positions.forget(final["id"])
        if final["you"] is not None and (problem := tell(self._bot, position)):
            self.counts.add_end_problem(final["id"], problem)

    def _tell_the_rest(self) -> None:
        """Fetch the last endings, which the ladder may have counted before they reached the bot."""
        for game_id in self._positions.games():
            with suppress(Refused):
                if (snapshot := self._client.game(game_id))["result"]:
                    self._tell(snapshot)

    def _run_thread(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._inbox.put(error)
        else:
            self._inbox.put(None)

    def _join_forever(self) -> None:
        while True:
            self._client.join_ladder_game(self._to_join.get())

    def _count_timeouts_forever(self) -> None:
        while True:
            self.counts.add_if_timeout(self._missed.get())

    def _exchange_forever(self) -> None:
        while True:
            self._exchange(self._gather())

    def _exchange(self, ready: list[Choice]) -> None:
        """Send moves, and give the bot the turns that come back."""
        for snapshot, answer in ready:
            if answer.fault:
                self.counts.add_fault(answer.fault)
                with suppress(Refused):  # the move matters more than its report
                    self._client.report_fault(snapshot)
        answers, turns = self._client.move_many(
            [(snapshot, answer.move) for snapshot, answer in ready],
            wait=0 if self._unanswered else _IDLE_POLL_SECONDS,
            join=False,
            events=self._event_keeper,
        )
        replaced, pause = set(), 0
        for (snapshot, answer), outcome in zip(ready, answers, strict=True):
            if not isinstance(outcome, Refused):
                self.counts.moves += 1
            elif outcome.code in _TOO_LATE:
                self._missed.put(snapshot)
            elif outcome.code in _BAD_MOVE and not answer.fault:
                problem = f"returned a move that is not valid: {outcome.detail}"
                replaced.add((snapshot["id"], snapshot["step"]))
                self._unanswered += 1
                self._outbox.put((snapshot, penalty(problem, snapshot)))
            else:
                say(f"In game {snapshot['id']}, a move was refused: {outcome}")
                pause = _REFUSED_PAUSE_SECONDS  # its turn comes again, and may fare no better
        for snapshot in turns:
            if snapshot["result"] or (snapshot["id"], snapshot["step"]) not in replaced:
                self._deliver(snapshot)
        if pause:
            time.sleep(pause)

    def _gather(self) -> list[Choice]:
        """Return the bot's moves, once it has answered every turn or they have waited enough."""
        ready: list[Choice] = []
        until = time.monotonic() + _THINKING_POLL_SECONDS
        while self._unanswered and not ready and time.monotonic() < until:
            self._caught_up.clear()
            if self._outbox.qsize() < self._unanswered:
                self._caught_up.wait(_GATHER_SECONDS)
            while not self._outbox.empty():
                self._unanswered -= 1
                ready += filter(None, [self._outbox.get()])
        return ready

    def _deliver(self, snapshot: Snapshot) -> None:
        if snapshot["ladder"] != self._ladder_id:
            return
        if not snapshot["result"]:
            self._positions.begin(snapshot["id"])  # the game may end before the bot's first turn
        if "join_by" in snapshot:
            self._to_join.put(snapshot)
            return
        if snapshot["result"]:
            self._newest_seq.pop(snapshot["id"], None)
        else:
            self._newest_seq[snapshot["id"]] = snapshot["seq"]
            self._deadlines[snapshot["id"], snapshot["seq"]] = snapshot["deadline"]
            self._unanswered += 1
        self._inbox.put(snapshot)
