"""Checks that a ladder's signed log has each of a player's games, as the player saw it end."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from roost.client._errors import Mismatch, is_temporary
from roost.client._ladder_log import LadderRecord, SignedLog
from roost.client.shapes import Snapshot

_CHECK_SECONDS = 5
_SHORT_WAIT_SECONDS = 1
_COUNTED_WITHIN_SECONDS = 60
_ENTRY_CHANGES = ("entered", "withdrew")
_VOIDED_BY_DECISION = ("dispute_upheld", "discarded")  # the client cannot import `domain`
_NO_ENTROPY = (
    "you were seated in game {game} without your entropy, so its deal may have been picked. "
    "Either the server lies, or another program plays on this ladder under your name"
)
_OTHER_KEY = (
    "Game {game} was joined in your name with another key. That is as expected if you have "
    "changed device. If you have not, the server is playing in your name."
)
_NOT_SEEN = (
    "Game {game} was played in your name without this program. Unless you play from another "
    "device or program too, the server played it for you."
)


@dataclass
class _Game:
    """A game that the player has seen, and that the log has yet to settle."""

    has_joined: bool | None = None  # with the player's own entropy; None until that is known
    has_other_key: bool = False
    is_joining: bool = False
    ending: Snapshot | None = None
    ended_at: float = 0


@dataclass
class _Entry:
    """How the player entered. Games that are paired after `seq` need their entropy, if `joins`."""

    joins: bool = False
    known_size: int = 0  # of the log, at the last read before the entry
    seq: int | None = None  # None until the log has been read


class LadderWatch:
    """One player's stay on a ladder. Threads may share it.

    Only `check` waits for as long as the server takes. The other checks run in a thread, so that
    no move waits for them, and `raise_if_failed` raises what they found.
    """

    def __init__(
        self, log: SignedLog, fetch: Callable[[str], Snapshot], warn: Callable[[str], None]
    ) -> None:
        self._log, self._fetch, self._warn = log, fetch, warn
        self.entry_record: LadderRecord | None = None
        """The record that this client's entry made, unless the player has since changed it."""
        self._name: str | None = None
        self._entry = _Entry()
        self._entered_seq = 0  # of the player's newest `entered` that has been read
        self._games: dict[str, _Game] = {}
        self._paired: dict[str, LadderRecord] = {}
        self._endings: dict[str, LadderRecord] = {}
        self._settled: set[str] = set()
        self._has_whole_log = False
        self._checked_at = time.monotonic()
        # A check holds its process's lock. A fork copies a held lock, but not its thread.
        self._locks: dict[int, threading.Lock] = {}
        self._thread: threading.Thread | None = None
        self._failure: Exception | None = None
        self._has_raised = self._is_closed = False

    def note_entry(self, name: str, joins: bool) -> None:
        """Call this when the player has entered. Earlier games may have been seated for them."""
        self._name, self._entry = name, _Entry(joins, self._log.checkpoint.size)
        self._check_soon()

    def note_game(self, game_id: str) -> bool:
        """Note a game that is under way. Return whether the player's seat is still unchecked."""
        if game_id in self._settled:
            return False
        game = self._games.setdefault(game_id, _Game())
        return game.has_joined is None and not game.is_joining

    @contextmanager
    def joining(self, game_id: str) -> Iterator[None]:
        """Note a game while it is being joined. It must be in the log even if the join fails."""
        self.note_game(game_id)
        game = self._games.get(game_id, _Game())
        game.is_joining = True
        try:
            yield
        finally:
            game.is_joining = False

    def note_seat(self, game_id: str, has_joined: bool, has_other_key: bool) -> None:
        game = self._games.get(game_id, _Game())
        game.has_other_key, game.has_joined = has_other_key, has_joined
        if has_other_key:
            self._warn(_OTHER_KEY.format(game=game_id))
        elif not has_joined and self._entry.joins:
            self._check_soon()

    def note_ending(self, snapshot: Snapshot) -> None:
        if (game := self._games.get(snapshot["id"])) and not game.ending:
            game.ended_at, game.ending = time.monotonic(), snapshot

    def games_under_way(self) -> set[str]:
        """Return the player's games that had no result in the log at the last check."""
        return self._paired.keys() - self._endings.keys() - self._settled

    def check_if_due(self) -> None:
        if time.monotonic() >= self._checked_at + _CHECK_SECONDS and not self._is_checking():
            self._start_check()

    def check(self) -> None:
        self.wait_for_check(None)
        self.raise_if_failed()
        self._check()

    def wait_for_check(self, seconds: float | None = _SHORT_WAIT_SECONDS) -> None:
        if self._thread:
            self._thread.join(seconds)

    def fail(self, error: Exception) -> None:
        """Keep another thread's error for `raise_if_failed`. Log it too, as the program may end."""
        self._failure = self._failure or error
        self._warn(f"Ladder {self._log.id} has failed a check: {error}.")

    def raise_if_failed(self) -> None:
        if failure := self._failure:
            self._failure = None
            self._has_raised |= isinstance(failure, Mismatch)
            raise failure

    def close(self) -> None:
        """Wait a moment for a check. After that, only a mismatch counts as its failure."""
        self.wait_for_check()
        self._is_closed = True

    def raise_unseen_mismatch(self) -> None:
        if isinstance(self._failure, Mismatch) and not self._has_raised:
            self.raise_if_failed()

    def _is_checking(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _check_soon(self) -> None:
        """Start a check, and wait a moment for it unless the last one is still waiting."""
        is_slow = self._is_checking()
        self._start_check()
        self.wait_for_check(0 if is_slow else _SHORT_WAIT_SECONDS)
        self.raise_if_failed()

    def _start_check(self) -> None:
        thread = threading.Thread(target=self._check_in_background, daemon=True)
        thread.start()
        self._thread = thread

    def _check_in_background(self) -> None:
        try:
            self._check()
        except Exception as error:
            if self._is_closed and not isinstance(error, Mismatch):
                return
            if is_temporary(error):
                self._warn(f"The log of ladder {self._log.id} cannot be read now. Play goes on.")
            else:
                self.fail(error)

    def _check(self) -> None:
        """Read the log's new records, and compare them with the games that the player has seen."""
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            # A game is paired before it exists, so a checkpoint that is fetched later has it.
            games, entry, self._checked_at = self._games.copy(), self._entry, time.monotonic()
            self._keep(records := self._log.new_records(self._is_own))
            if entry.seq is None:
                entered = [record["seq"] for record in records if record["type"] == "entered"]
                # The log's size now is no bound, as the server can delay this read.
                entry.seq = min(entered, default=max(entry.known_size, self._entered_seq))
            for record in records:
                self._warn_if_dropped(record, entry)
                if record["type"] == "entered":
                    self._entered_seq = record["seq"]
                if record["type"] in _ENTRY_CHANGES:
                    is_this_entry = record["type"] == "entered" and record["seq"] == entry.seq
                    self.entry_record = record if is_this_entry else None
            if games.keys() - self._paired.keys() and not self._has_whole_log:
                self._keep(self._log.all_records(self._is_own))
                self._has_whole_log = True
            for game_id, game in games.items():
                self._check_game(game_id, game, entry)

    def _is_own(self, record: LadderRecord) -> bool:
        if record["type"] in _ENTRY_CHANGES:
            return bool(record["name"] == self._name)
        if record["type"] == "paired" and self._name in record["seats"]:
            self._paired.setdefault(record["game"], record)
        return record["type"] in ("rated", "voided") and record["game"] in self._paired

    def _keep(self, records: list[LadderRecord]) -> None:
        for record in records:
            if "game" in record and record["game"] not in self._settled:
                self._endings.setdefault(record["game"], record)

    def _warn_if_dropped(self, record: LadderRecord, entry: _Entry) -> None:
        game_id = record.get("game", "")
        if record.get("reason") in _VOIDED_BY_DECISION:
            self._warn(f"The ladder has voided your game {game_id}: {record['reason']}.")
        elif record.get("unplayed") and self._seat_in(game_id) in record["left"]:
            self._warn(f"The ladder says that you forfeited game {game_id} by not joining it.")
        elif game_id and entry.joins and self._went_by_unseen(record, entry.seq or 0):
            self._warn(_NOT_SEEN.format(game=game_id))

    def _went_by_unseen(self, ending: LadderRecord, entry_seq: int) -> bool:
        """Say whether a game was played without this client, which had entered to join it."""
        game_id = ending["game"]
        is_seen = game_id in self._games or game_id in self._settled
        was_played = not ending.get("unplayed") and "hash" in ending
        return was_played and not is_seen and self._paired[game_id]["seq"] > entry_seq

    def _seat_in(self, game_id: str) -> int:
        return int(self._paired[game_id]["seats"].index(self._name))

    def _check_game(self, game_id: str, game: _Game, entry: _Entry) -> None:
        if not (paired := self._paired.get(game_id)):
            raise self._log.mismatch(f"its log leaves out your game {game_id}", game_id)
        if game.has_joined is False and entry.joins and not game.has_other_key:
            if paired["seq"] > entry.seq:
                raise self._log.mismatch(_NO_ENTROPY.format(game=game_id), game_id)
            self._warn(f"Game {game_id} was dealt before you entered, without your entropy.")
        if record := self._endings.get(game_id):
            if not self._fits(record, game, self._seat_in(game_id)):
                problem = f"record {record['seq']} is not how your game {game_id} ended"
                raise self._log.mismatch(problem, game_id)
            self._settled.add(game_id)
            del self._games[game_id], self._endings[game_id]
        elif game.ending and self._checked_at > game.ended_at + _COUNTED_WITHIN_SECONDS:
            self._warn(f"Your game {game_id} has ended, but the ladder has not counted it.")

    def _fits(self, record: LadderRecord, game: _Game, seat: int) -> bool:
        if record.get("reason") in _VOIDED_BY_DECISION:
            return True
        if self._log.is_hosted and record.get("reason") == "abandoned":
            return True  # the runner was late, which counts against nobody
        if record.get("unplayed") and game.has_joined and seat in record["left"]:
            return False
        ending = game.ending or self._fetch(record["game"])
        result = ending["result"]
        if not result or record.get("hash", ending["hash"]) != ending["hash"]:
            return False
        if result["reason"] == "cancelled":
            absent = [each["seat"] for each in ending["seats"] if each["kind"] == "reserved"]
            return bool(record.get("unplayed")) and record["left"] == absent
        return record.get("ranks") == (result["ranks"] if result["winners"] else None)
