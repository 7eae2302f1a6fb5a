"""Plays a bot's turns in many games at once.

One thread listens for turns and several send joins and moves. Only the calling thread runs the
bot, so a bot needs no locks.
"""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from roost.bots import Answer, Fault, ask, penalty
from roost.client import Client, Refused
from roost.client.shapes import Snapshot
from roost.runner.output import say
from roost.runner.positions import GamePositions
from roost.runner.watched_bot import WatchedBot

_SENDERS = 8
_SHOWN_OF_A_KIND, _KINDS_SHOWN = 3, 10
_TOO_LATE = ("stale", "not_running", "not_your_turn")
_BAD_MOVE = ("invalid", "illegal_move", "too_large", "bad_json")


class TurnRunner:
    """Answers the turns of one ladder's games, and counts moves, faults and timeouts."""

    def __init__(self, client: Client, bot: WatchedBot, ladder_id: str) -> None:
        self._client, self._bot, self._ladder_id = client, bot, ladder_id
        self._inbox: SimpleQueue[Snapshot | Exception | None] = SimpleQueue()
        self._outbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._newest_seq: dict[str, int] = {}  # by unfinished game, the newest seq received
        self._counts_lock = threading.Lock()
        self.moves = 0
        self.timeouts = 0
        self.faults: Counter[str] = Counter()

    def play_during(self, task: Callable[[], None]) -> None:
        """Answer every turn until `task` returns. A failure in any thread is raised here."""
        for work in (task, self._listen, *[self._send_all] * _SENDERS):
            threading.Thread(target=self._run_thread, args=[work], daemon=True).start()
        games: dict[str, GamePositions] = {}
        while (snapshot := self._inbox.get()) is not None:
            if isinstance(snapshot, Exception):
                raise snapshot
            game_id = snapshot["id"]
            if snapshot["result"]:
                games.pop(game_id, None)
                self._bot.forget(game_id)
            elif self._newest_seq.get(game_id) != snapshot["seq"]:
                self._record_if_timeout(snapshot)
            else:
                if game_id not in games:
                    games[game_id] = GamePositions(self._client, game_id)
                answer = ask(self._bot, games[game_id].position(snapshot))
                self._outbox.put(partial(self._send, snapshot, answer))

    def _run_thread(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._inbox.put(error)
        else:
            self._inbox.put(None)

    def _listen(self) -> None:
        for snapshot in self._client.turns(join=False):
            if snapshot["ladder"] != self._ladder_id:
                continue
            if "join_by" in snapshot:
                self._outbox.put(partial(self._client.join_ladder_game, snapshot))
            else:
                self._newest_seq[snapshot["id"]] = snapshot["seq"]
                if snapshot["result"]:
                    del self._newest_seq[snapshot["id"]]
                self._inbox.put(snapshot)

    def _send_all(self) -> None:
        while True:
            self._outbox.get()()

    def _send(self, snapshot: Snapshot, answer: Answer) -> None:
        if answer.fault:
            self._record_fault(answer.fault)
            with suppress(Refused):  # the move matters more than its report
                self._client.report_fault(snapshot)
        try:
            self._client.move(snapshot, answer.move)
        except Refused as error:
            if error.code in _TOO_LATE:
                self._record_if_timeout(snapshot)
            elif error.code in _BAD_MOVE and not answer.fault:
                problem = f"returned a move that is not valid: {error.detail}"
                self._send(snapshot, penalty(problem, snapshot))
            elif error.code == "unauthorized":
                raise
            else:
                say(f"In game {snapshot['id']}, a move was refused: {error}")
        else:
            with self._counts_lock:
                self.moves += 1

    def _record_fault(self, fault: Fault) -> None:
        with self._counts_lock:
            self.faults[fault.problem] += 1
            is_new = self.faults[fault.problem] <= _SHOWN_OF_A_KIND
            if is_new and len(self.faults) <= _KINDS_SHOWN:
                say(*str(fault).splitlines())

    def _record_if_timeout(self, snapshot: Snapshot) -> None:
        """Count a timeout if the clock moved for the bot.

        A move can also be too late because an opponent left, which is not the bot's fault.
        """
        try:
            events = self._client.events(snapshot["id"], after=snapshot["seq"])
        except Refused as error:
            if error.code == "not_found" or error.field == "after":
                return  # the log has gone back, and the turn will come again if it is open
            raise
        moves = [event["data"] for event in events if event["type"] == "moved"]
        own = next((move for move in moves if move["seat"] == snapshot["you"]), None)
        if own and own["by"] == "timeout":
            with self._counts_lock:
                self.timeouts += 1
                if self.timeouts <= _SHOWN_OF_A_KIND:
                    seconds = snapshot["options"]["move_seconds"]
                    say(
                        f"In game {snapshot['id']}, turn {snapshot['turn']}, the clock moved for "
                        f"the bot. It has {seconds} s to answer in all the games that await it."
                    )
