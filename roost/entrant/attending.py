"""Following the ladder itself, from entering it until the bot's last game has been counted."""

import threading
import time

from roost.client import Client, Refused, Unreachable
from roost.client.shapes import Ladder
from roost.entrant import telling
from roost.entrant.telling import say

_LOOK_SECONDS = 0.5
_PROGRESS_SECONDS = 5
_LEAVING = "Leaving, once the games under way are played out. Ctrl-C again quits and forfeits them."


class Attendance:
    """`client` should give up soon, so that an outage is told of. It is outlasted all the same."""

    def __init__(self, client: Client, ladder: Ladder, name: str, *, is_own: bool) -> None:
        self._client, self._name, self._is_own = client, name, is_own
        self.ladder = ladder
        self.leaving = threading.Event()
        self._has_left = False
        self._told = ""
        self._progress_at = 0.0

    def attend(self) -> None:
        is_down = False
        while True:
            if self.leaving.is_set():
                self._tell(_LEAVING)
            try:
                is_over = self._look()
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code != "rate_limited":
                    raise
                if not is_down:
                    say(f"{error}. Waiting for it; an outage costs no move.")
                is_down = True
            else:
                if is_down:
                    say("The server is back.")
                if is_over:
                    return
                is_down = False
            if self._told == _LEAVING:
                time.sleep(_LOOK_SECONDS)
            else:
                self.leaving.wait(_LOOK_SECONDS)

    def _look(self) -> bool:
        client, ladder_id = self._client, self.ladder["id"]
        if self.leaving.is_set() and not self._has_left:
            client.leave_ladder(ladder_id)
            self._has_left = True
        ladder = self.ladder = client.ladder(ladder_id)
        own = telling.standing(ladder, self._name)
        entered = [row for row in ladder["standings"] if row["status"] == "entered"]
        if own["status"] == "entered" and ladder["status"] == "running":
            if self.leaving.is_set():
                return self._has_left  # another run has entered it again
            if len(entered) < ladder["players"]:
                self._tell(f"Waiting for entrants: a game needs {ladder['players']}.")
            elif own["games"] and time.monotonic() >= self._progress_at:
                self._progress_at = time.monotonic() + _PROGRESS_SECONDS
                self._tell(telling.progress(ladder, self._name))
            return False
        if own["games_playing"]:
            if not self.leaving.is_set():
                cause = own["status"] if ladder["status"] == "running" else ladder["status"]
                self._tell(f"No more games will start ({cause}). Playing out those under way.")
            return False
        is_deserted = all(row["kind"] == "bot" for row in entered)
        if self._is_own and is_deserted and ladder["status"] == "running":
            # Nobody else knows of it, and a player may have only so many running.
            self.ladder = client.stop_ladder(ladder_id)
        return True

    def _tell(self, news: str) -> None:
        if news != self._told:
            self._told = news
            say(news)
