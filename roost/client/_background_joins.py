"""Joins the ladder games of a program that enters with the client, and plays by other means.

When a program enters, nothing tells how it will play. So it enters to join its games, which keeps
all the proof, and this makes sure that it forfeits none. See docs/spec/ladder-log.md.
"""

import logging
import threading
import time
from collections.abc import Callable, Container
from multiprocessing.util import Finalize
from pathlib import Path

from roost.client._connection import CONNECTED, Connection
from roost.client._entries import Entries
from roost.client._errors import Mismatch, Refused
from roost.client._ladder_watch import LadderWatch
from roost.client._streams import game_if_known, own_stream
from roost.client.shapes import Snapshot

_START_SECONDS = 1
"""Most programs ask for their turns sooner, and then no stream is opened here."""
_FINISH_SECONDS = 10
_POLL_SECONDS = 0.1

_log = logging.getLogger("roost.client")


class BackgroundJoins:
    """Joins one player's games on the ladders in `watches`, until `cancel` or `finish`."""

    def __init__(
        self,
        connection: Connection,
        entries: Entries,
        join: Callable[[Snapshot], object],
        played: Container[object],
        takers: Path,
    ) -> None:
        """`played` has the ladders on which the program moves with the client.

        The file `takers` grows when any client on this device begins to take the player's turns.
        """
        self._takers, self._takers_size = takers, _size_of(takers)
        self.token, self.invites = connection.token, dict[str, str]()
        self.watches: dict[str, LadderWatch] = {}
        self.may_be_seated: dict[str, bool] = {}  # by ladder
        self._connection, self._join, self._played = connection, join, played
        self._entries = entries
        self._ending = threading.Event()
        self._give_up = 0.0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        # Unlike `atexit`, these also run in a child of `multiprocessing`. All clients of a process
        # begin before any is waited for. Below 0, they wait for children, which may be playing.
        self._at_exit = [
            Finalize(None, self._begin_to_finish, exitpriority=-1),
            Finalize(None, self.finish, exitpriority=-2),
        ]

    def cancel(self) -> None:
        self.watches = {}
        self._begin_to_finish()
        for hook in self._at_exit:
            hook.cancel()

    def finish(self) -> None:
        """Ask the ladders to seat the player from now on, and join the games that are waiting."""
        self._begin_to_finish()
        self._thread.join(max(0, self._give_up - time.monotonic()))
        if self._thread.is_alive():
            _log.warning("The server is slow. Enter with joins=False, or games may be forfeited.")
        self.cancel()

    def _begin_to_finish(self) -> None:
        self._give_up = self._give_up or time.monotonic() + _FINISH_SECONDS
        self._ending.set()

    def _run(self) -> None:
        self._connection.use_in_this_thread(self)
        if not self._ending.wait(_START_SECONDS):
            threading.Thread(target=self._join_each_game, daemon=True).start()
            self._ending.wait()
        if _size_of(self._takers) != self._takers_size:
            return  # that client joins the games, and would take a seating for a lie
        for ladder_id, watch in self.watches.copy().items():
            if self.may_be_seated.get(ladder_id) and ladder_id not in self._played:
                try:
                    self._let_the_ladder_seat(ladder_id, watch)
                except Exception as error:
                    _log.warning("Games on ladder %s may be forfeited: %s", ladder_id, error)

    def _join_each_game(self) -> None:
        self._connection.use_in_this_thread(self)
        while not self._ending.is_set():
            try:
                for snapshot in own_stream(self._connection):
                    if self._ending.is_set():
                        return
                    if snapshot is not CONNECTED and snapshot["ladder"] in self.watches:
                        self._join_if_waiting(snapshot)
            except Mismatch as mismatch:
                for watch in self.watches.copy().values():
                    watch.fail(mismatch)
                self.cancel()
            except Exception as error:
                _log.info("A ladder's game could not be joined: %s", error)
                if isinstance(error, Refused) and error.status == 401:
                    self.cancel()
            self._ending.wait(_START_SECONDS)

    def _let_the_ladder_seat(self, ladder_id: str, watch: LadderWatch) -> None:
        watch.check()
        if not (entry := watch.entry_record):
            return  # the player has left, or the entry is that of another program
        if entry.get("joins"):
            try:
                self._entries.enter(ladder_id, entry.get("version"), None, joins=False)
            except Refused as error:
                if error.code != "not_running":  # a ladder that has ended pairs no more games
                    _log.warning("Ladder %s will not seat you: %s", ladder_id, error)
            watch.check()
        for game_id in watch.games_under_way():
            # A game is created a moment after it is paired.
            while not (snapshot := game_if_known(self._connection, game_id)):
                if time.monotonic() > self._give_up:
                    return
                time.sleep(_POLL_SECONDS)
            self._join_if_waiting(snapshot)

    def _join_if_waiting(self, snapshot: Snapshot) -> None:
        if "join_by" in snapshot:
            self._join(snapshot)


def _size_of(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0
