"""Counts a bot's moves, faults and timeouts, and reports the first few troubles of each kind."""

from collections import Counter
from collections.abc import Callable

from roost.bots import Fault
from roost.bots.calling import describe_end_problem
from roost.client import Client, Refused
from roost.client.shapes import Snapshot
from roost.runner.output import count_of, say

_SHOWN_OF_A_KIND, _KINDS_SHOWN = 3, 10


class PlayCounts:
    def __init__(self, client: Client, report: Callable[..., None] = say) -> None:
        self._client, self._report = client, report
        self.moves = 0
        self._faults: Counter[str] = Counter()
        self._timeouts = 0
        self._end_problems: Counter[str] = Counter()

    def __str__(self) -> str:
        counts = (self.moves, "move"), (self._faults.total(), "fault"), (self._timeouts, "timeout")
        text = ", ".join(count_of(*each) for each in counts)
        failures = self._end_problems.total()
        return f"{text}, {count_of(failures, 'failure')} of on_game_end" if failures else text

    def add_fault(self, fault: Fault) -> None:
        self._count_and_show(self._faults, fault.problem, str(fault))

    def add_end_problem(self, game_id: str, problem: str) -> None:
        self._count_and_show(self._end_problems, problem, describe_end_problem(game_id, problem))

    def add_if_timeout(self, snapshot: Snapshot) -> None:
        """Count a timeout if the clock moved for the bot in this turn.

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
            self._timeouts += 1
            if self._timeouts <= _SHOWN_OF_A_KIND:
                seconds = snapshot["options"]["move_seconds"]
                self._report(
                    f"In game {snapshot['id']}, turn {snapshot['turn']}, the clock moved for "
                    f"the bot. It has {seconds} s to answer in all the games that await it."
                )

    def _count_and_show(self, counts: Counter[str], kind: str, report: str) -> None:
        if kind not in counts and len(counts) >= _KINDS_SHOWN:
            counts["others"] += 1
            return
        counts[kind] += 1
        if counts[kind] <= _SHOWN_OF_A_KIND:
            self._report(*report.splitlines())
