"""Playing many games at once. Threads do the waiting; the bot is only ever called from one."""

import threading
from collections import Counter
from collections.abc import Callable
from queue import SimpleQueue

from roost.bots import Answer, Bot, Fault, ask, penalty
from roost.client import Client, Refused
from roost.client.shapes import Snapshot
from roost.entrant.positions import Sitting
from roost.entrant.telling import say

_SENDERS = 8
_SHOWN_OF_A_KIND, _KINDS_SHOWN = 3, 10
_TOO_LATE = ("stale", "not_running", "not_your_turn")
_BAD_MOVE = ("invalid", "illegal_move", "too_large", "bad_json")


class Player:
    def __init__(self, client: Client, bot: Bot, ladder_id: str) -> None:
        self._client, self._bot, self._ladder_id = client, bot, ladder_id
        self._inbox: SimpleQueue[Snapshot | Exception | None] = SimpleQueue()
        self._outbox: SimpleQueue[tuple[Snapshot, Answer]] = SimpleQueue()
        self._newest: dict[str, int] = {}  # by unfinished game, the seq last heard of
        self._counting = threading.Lock()
        self.moves = 0
        self.late = 0
        self.faults: Counter[str] = Counter()

    def play_during(self, task: Callable[[], None]) -> None:
        """Answer every turn until `task` returns. A failure in any thread is raised here."""
        for work in (task, self._listen, *[self._send_all] * _SENDERS):
            threading.Thread(target=self._report_end, args=[work], daemon=True).start()
        sittings: dict[str, Sitting] = {}
        while (shown := self._inbox.get()) is not None:
            if isinstance(shown, Exception):
                raise shown
            game_id = shown["id"]
            if shown["result"]:
                sittings.pop(game_id, None)
            elif self._newest.get(game_id) != shown["seq"]:
                self._note_late(shown)
            else:
                if game_id not in sittings:
                    sittings[game_id] = Sitting(self._client, game_id)
                self._outbox.put((shown, ask(self._bot, sittings[game_id].position(shown))))

    def _report_end(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._inbox.put(error)
        else:
            self._inbox.put(None)

    def _listen(self) -> None:
        for shown in self._client.turns():
            if shown["ladder"] == self._ladder_id:
                self._newest[shown["id"]] = shown["seq"]
                if shown["result"]:
                    del self._newest[shown["id"]]
                self._inbox.put(shown)

    def _send_all(self) -> None:
        while True:
            self._send(*self._outbox.get())

    def _send(self, shown: Snapshot, answer: Answer) -> None:
        if answer.fault:
            self._note_fault(answer.fault)
        try:
            self._client.move(shown, answer.move)
        except Refused as refusal:
            if refusal.code in _TOO_LATE:
                self._note_late(shown)
            elif refusal.code in _BAD_MOVE and not answer.fault:
                problem = f"returned a move that is not valid: {refusal.detail}"
                self._send(shown, penalty(problem, shown))
            elif refusal.code == "unauthorized":
                raise
            else:
                say(f"In game {shown['id']}, a move was refused: {refusal}")
        else:
            with self._counting:
                self.moves += 1

    def _note_fault(self, fault: Fault) -> None:
        with self._counting:
            self.faults[fault.problem] += 1
            is_news = self.faults[fault.problem] <= _SHOWN_OF_A_KIND
            if is_news and len(self.faults) <= _KINDS_SHOWN:
                say(*str(fault).splitlines())

    def _note_late(self, shown: Snapshot) -> None:
        """An opponent's leaving also overtakes a move, so only the clock's own moves count."""
        events = self._client.events(shown["id"], after=shown["seq"])
        moves = [event["data"] for event in events if event["type"] == "moved"]
        own = next((move for move in moves if move["seat"] == shown["you"]), None)
        if own and own["by"] == "timeout":
            with self._counting:
                self.late += 1
                if self.late <= _SHOWN_OF_A_KIND:
                    seconds = shown["options"]["move_seconds"]
                    say(
                        f"In game {shown['id']}, turn {shown['turn']}, the clock moved for the "
                        f"bot. It has {seconds} s to answer in all the games that await it."
                    )
