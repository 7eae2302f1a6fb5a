"""Counts a bot's moves, faults and timeouts, and reports the first few troubles of each kind."""

from collections import Counter

from roost.bots import Fault
from roost.client import Client, Refused
from roost.client.shapes import Snapshot
from roost.runner.output import count_of, say

_SHOWN_OF_A_KIND, _KINDS_SHOWN = 3, 10


class PlayCounts:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.moves = 0
        self._faults: Counter[str] = Counter()
        self._timeouts = 0

    def __str__(self) -> str:
        counts = (self.moves, "move"), (self._faults.total(), "fault"), (self._timeouts, "timeout")
        return ", ".join(count_of(*each) for each in counts)

    def add_fault(self, fault: Fault) -> None:
        self._faults[fault.problem] += 1
        if self._faults[fault.problem] <= _SHOWN_OF_A_KIND and len(self._faults) <= _KINDS_SHOWN:
            say(*str(fault).splitlines())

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
                say(
                    f"In game {snapshot['id']}, turn {snapshot['turn']}, the clock moved for "
                    f"the bot. It has {seconds} s to answer in all the games that await it."
                )
