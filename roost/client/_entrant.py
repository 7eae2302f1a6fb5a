"""A player on ladders: enters them, joins their games, and has their logs checked."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from roost.client._background_joins import BackgroundJoins
from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._entries import Entries
from roost.client._errors import Refused
from roost.client._ladder_log import SignedLog
from roost.client._ladder_watch import LadderWatch
from roost.client._requests import ladder_path
from roost.client._seats import Seats
from roost.client.shapes import Snapshot
from roost.evidence.protocol.answers import Answer

_RECEIPT_PROOF = ("prev", "events", "salts", "opened")


class Entrant:
    def __init__(self, connection: Connection, checker: AnswerChecker, seats: Seats) -> None:
        self._connection, self._checker, self._seats = connection, checker, seats
        self.entries = Entries(connection, checker)
        self._watches: dict[str, LadderWatch] = {}  # by ladder
        self._background: BackgroundJoins | None = None
        self._has_taken_turns: set[tuple[int, str | None]] = set()  # by process and token

    def enter(
        self,
        ladder_id: str,
        version: str | None,
        code: str | None,
        joins: bool,
        may_be_seated: bool,
    ) -> None:
        if self._background and self._background.token != self._connection.token:
            self.close()  # the program has gone on to another player
            self.raise_unseen_mismatch()
            self._watches = {}
        watch = self._watches.get(ladder_id) or self._new_watch(ladder_id)
        name = self.entries.enter(ladder_id, version, code, joins if watch else None)
        if watch:
            self._watches[ladder_id] = watch
            watch.note_entry(name, joins)
        if watch and joins:
            background = self._background = self._background or BackgroundJoins(
                self._connection,
                self.entries,
                self.join,
                self._seats.ladders_played,
                self._takers_file(),
            )
            background.watches[ladder_id] = watch
            background.may_be_seated[ladder_id] = may_be_seated

    def check(self, ladder_id: str) -> None:
        if watch := self._watches.get(ladder_id):
            watch.check()
        else:
            self._new_watch(ladder_id)

    def join(self, snapshot: Snapshot) -> Snapshot:
        game_id, watch = snapshot["id"], self._watch_of(snapshot)
        try:
            with watch.joining(game_id) if watch else nullcontext():
                answer = self._seats.join_table(game_id, self._saved_commitment(snapshot))
                if watch:
                    self._note_seat(watch, game_id, answer)
        except Refused as error:
            if error.field == "proof":
                self._checker.warn_once(
                    f"Only the key that you entered with can join game {game_id}. Copy "
                    "player.key from the device that has it."
                )
                return snapshot
            if error.code not in ("not_running", "not_found"):
                raise
            self._checker.warn_once(
                f"The server says that you were too late to join game {game_id}. If that happens "
                "often on a good connection, it may be dropping deals."
            )
            return snapshot
        return answer

    def join_or_check(self, snapshot: Snapshot) -> Snapshot:
        """Do what a ladder's game needs, and return its newest snapshot."""
        self._raise_if_failed()
        if "join_by" in snapshot:
            return self.join(snapshot)
        if (watch := self._watch_of(snapshot)) and snapshot["you"] is not None:
            game_id = snapshot["id"]
            if snapshot["result"]:
                watch.note_ending(snapshot)
            elif watch.note_game(game_id) and (lobby := self._saved_commitment(snapshot)):
                self._checker.save_commitment(game_id, lobby)
                self._note_seat(watch, game_id, lobby)
            watch.check_if_due()
        return snapshot

    def join_or_check_turns(self, turns: Iterable[Snapshot], join: bool) -> Iterator[Snapshot]:
        """Check each turn and yield it. A game to join is joined instead, if `join`."""
        self.stop_background_joins()
        self._raise_if_failed()
        for snapshot in turns:
            self.stop_background_joins()  # another thread may have entered a ladder meanwhile
            if "join_by" not in snapshot:
                yield self.join_or_check(snapshot)
            elif join:
                self.join_or_check(snapshot)
            else:
                yield snapshot

    def stop_background_joins(self) -> None:
        """Call this when the program asks for its turns, as those bring the games to join."""
        if background := self._background:
            self._background = None
            background.cancel()
        if (taker := (os.getpid(), self._connection.token)) not in self._has_taken_turns:
            self._has_taken_turns.add(taker)
            self._checker.home.add_lines(self._takers_file(), {"process": os.getpid()})

    def note_renewal(self, old_token: str | None, token: str) -> None:
        if self._background and self._background.token == old_token:
            self._background.token = token

    def close(self) -> None:
        if background := self._background:
            self._background = None
            background.finish()
        for watch in self._watches.copy().values():
            watch.close()

    def raise_unseen_mismatch(self) -> None:
        for watch in self._watches.copy().values():
            watch.raise_unseen_mismatch()

    def _takers_file(self) -> Path:
        return self._checker.home.folder / "turns" / f"{self._checker.pins.file.stem}.jsonl"

    def _raise_if_failed(self) -> None:
        for watch in self._watches.copy().values():
            watch.raise_if_failed()

    def _watch_of(self, snapshot: Snapshot) -> LadderWatch | None:
        return self._watches.get(snapshot.get("ladder") or "")

    def _new_watch(self, ladder_id: str) -> LadderWatch | None:
        """Begin to follow a ladder's log. Return None if the server is of release 1.0."""
        connection, checker = self._connection, self._checker
        try:
            log = SignedLog(connection, checker, ladder_id)
        except Refused as error:
            if error.code != "not_found":
                raise
            connection.call("GET", ladder_path(ladder_id))  # a missing ladder is refused
            if checker.pins.keys:
                problem = "it gives no checkpoint, though it has signed for you before"
                raise checker.ladder_mismatch(ladder_id, "", problem, []) from None
            checker.warn_once(f"{connection.url} signs no ladder's log, and picks the deals alone.")
            return None
        return LadderWatch(log, connection.game, checker.warn_once)

    def _saved_commitment(self, snapshot: Snapshot) -> Answer | None:
        """Fetch a game's commitment, and keep it as proof that the ladder had this game."""
        if lobby := self._checker.commitment(snapshot["id"]):
            home, proof = self._checker.home, {field: lobby[field] for field in _RECEIPT_PROOF}
            home.add_lines(home.ladder_file(snapshot["ladder"] or ""), {"game": proof})
        return lobby

    def _note_seat(self, watch: LadderWatch, game_id: str, lobby: Answer) -> None:
        name = lobby.get("name") or lobby["seats"][lobby["you"]]["name"]
        entropy = self._seats.entropy
        is_own = entropy.is_own(game_id, name, lobby)
        watch.note_seat(game_id, is_own, entropy.has_other_key(name, lobby))
