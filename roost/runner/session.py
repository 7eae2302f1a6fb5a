"""Watches a ladder and reports progress, until the bot's last game on it has been counted."""

import threading
import time
from collections.abc import Callable

from roost.client import Client
from roost.client.shapes import Ladder
from roost.runner.outages import Outages
from roost.runner.output import progress_line, say, standing_of
from roost.runner.practice import speed_up
from roost.runner.terms import why_waiting

_POLL_SECONDS = 0.5
_ROWS_A_SECOND = 20
"""A large ladder is polled less often: a whole class may share one address and its limits."""
_PROGRESS_SECONDS = 5
_LEAVING = "Leaving, once the games under way are played out. Ctrl-C again quits and forfeits them."


class LadderSession:
    """A bot's stay on one ladder. Set `leaving` to leave it.

    Give `client` a short patience, so that an outage is reported soon. The session itself waits
    for as long as the outage lasts. `name` is the bot's row in the standings. `is_own` says that
    the ladder was created for this bot. It then plays more games at once if the bot `is_quick`.
    """

    def __init__(
        self,
        client: Client,
        ladder: Ladder,
        name: str,
        *,
        is_own: bool,
        is_quick: Callable[[], bool],
    ) -> None:
        self._client, self._name, self._is_own = client, name, is_own
        self._is_quick = is_quick
        self.ladder = ladder
        self.leaving = threading.Event()
        self._has_left = False
        self._last_message = ""
        self._progress_at = 0.0

    def run(self) -> None:
        """Poll the ladder until the bot has no more games to play."""
        outages = Outages()
        while True:
            if self.leaving.is_set():
                self._say_if_new(_LEAVING)
            with outages.tolerated():
                if self._poll():
                    self.ladder = self._client.ladder(self.ladder["id"])
                    return
            if self._last_message == _LEAVING:
                time.sleep(_POLL_SECONDS)
            else:
                self.leaving.wait(
                    max(_POLL_SECONDS, len(self.ladder["standings"]) / _ROWS_A_SECOND)
                )

    def _poll(self) -> bool:
        """Read the ladder once and act on it. Return True when the session is over."""
        client, ladder_id = self._client, self.ladder["id"]
        if self.leaving.is_set() and not self._has_left:
            own = standing_of(self._fetch(), self._name)
            if own and own["status"] != "left":  # else it would withdraw another run's version
                client.leave_ladder(ladder_id)
            self._has_left = True
        ladder = self.ladder = self._fetch()
        own = standing_of(ladder, self._name)
        if own is None:
            return True
        entered = [row for row in ladder["standings"] if row["status"] == "entered"]
        if own["status"] == "entered" and ladder["status"] == "running":
            if self.leaving.is_set():
                return self._has_left  # another run has entered it again
            if self._is_own and self._is_quick():
                speed_up(client, ladder)
            if reason := why_waiting(ladder):
                self._say_if_new(reason)
            elif len(entered) < ladder["players"] and ladder.get("schedule") != "round_robin":
                self._say_if_new(f"Waiting for entrants: a game needs {ladder['players']}.")
            elif own["games"] and time.monotonic() >= self._progress_at:
                self._progress_at = time.monotonic() + _PROGRESS_SECONDS
                self._say_if_new(progress_line(ladder, own))
            return False
        if own["games_playing"]:
            if not self.leaving.is_set():
                cause = own["status"] if ladder["status"] == "running" else ladder["status"]
                self._say_if_new(
                    f"No more games will start ({cause}). Playing out those under way."
                )
            return False
        only_house_bots = all(row["kind"] == "bot" for row in entered)
        if self._is_own and only_house_bots and ladder["status"] == "running":
            # Nobody else uses this ladder, and a player may run only a few at once.
            self.ladder = client.stop_ladder(ladder_id)
        return True

    def _fetch(self) -> Ladder:
        # A server that does not know `scoring` does not take `brief`.
        return self._client.ladder(self.ladder["id"], brief="scoring" in self.ladder)

    def _say_if_new(self, message: str) -> None:
        if message != self._last_message:
            self._last_message = message
            say(message)
