"""The methods of `Client` for a ladder's entrant: entering, joining games, checking the log."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from roost.client import _checks
from roost.client._errors import Refused
from roost.client._ladder_log import SignedLog
from roost.client._ladder_watch import LadderWatch
from roost.client._requests import game_path, ladder_path, without_none
from roost.client._seats import SeatMethods
from roost.client.shapes import Snapshot

_OPENING = ("prev", "events", "salts", "opened")


class EntrantMethods(SeatMethods):
    def enter_ladder(
        self,
        ladder_id: str,
        *,
        version: str | None = None,
        code: str | None = None,
        joins: bool = True,
    ) -> None:
        """Enter a ladder. Its games then appear in `turns`.

        Each `version` has its own row in the standings. `code` is the ladder's entry code.
        `turns`, `move_many`, `me`, `game` and `wait` join each game with your entropy, and check
        the ladder's log. With `joins=False` the ladder seats you, and you trust it for the deals.
        """
        watch = self._watches.get(ladder_id) or self._new_watch(ladder_id)
        body = without_none(version=version, code=code, joins=True if watch and joins else None)
        entry = self._connection.call("POST", ladder_path(ladder_id, "/entries"), body or None)
        if watch:
            watch.note_entry(entry["name"], joins)
            self._watches[ladder_id] = watch

    def check_ladder(self, ladder_id: str) -> None:
        """Check now that a ladder's log extends the last that you saw, and has your games."""
        if watch := self._watches.get(ladder_id):
            watch.check()
        else:
            self._new_watch(ladder_id)

    def ladder_file(self, ladder_id: str) -> Path:
        """The file of a ladder's checkpoints and your games, for `roost verify --checkpoint`."""
        return self._checker.home.ladder_file(ladder_id)

    def join_ladder_game(self, snapshot: Snapshot) -> Snapshot:
        """Join the game of a snapshot that has `join_by`. If it is too late, warn and return it."""
        game_id, watch = snapshot["id"], self._watch_of(snapshot)
        try:
            with watch.joining(game_id) if watch else nullcontext():
                answer = self._join_table(game_id, self._saved_commitment(snapshot))
                if watch:
                    watch.note_seat(game_id, self._has_own_entropy(game_id, answer))
        except Refused as error:
            if error.code not in ("not_running", "not_found"):
                raise
            self._checker.warn_once(
                f"The server says that you were too late to join game {game_id}. If that happens "
                "often on a good connection, it may be dropping deals."
            )
            return snapshot
        return answer

    def _watch_of(self, snapshot: Snapshot) -> LadderWatch | None:
        return self._watches.get(snapshot.get("ladder") or "")

    def _new_watch(self, ladder_id: str) -> LadderWatch | None:
        """Begin to follow a ladder's log. Return None if the server is of release 1.0."""
        checker = self._checker
        try:
            log = SignedLog(self._connection, checker, ladder_id)
        except Refused as error:
            if error.code != "not_found":
                raise
            self._connection.call("GET", ladder_path(ladder_id))  # a missing ladder is refused
            if checker.pins.keys:
                problem = "it gives no checkpoint, though it has signed for you before"
                raise checker.ladder_mismatch(ladder_id, "", problem, []) from None
            checker.warn_once(f"{self.url} signs no ladder's log, and picks the deals alone.")
            return None
        return LadderWatch(log, self._fetch_game, checker.warn_once)

    def _fetch_game(self, game_id: str, *, at: int | None = None) -> Snapshot:
        return self._call_for_snapshot("GET", game_path(game_id), at=at)

    def _attend_turns(self, turns: Iterable[Snapshot], join: bool) -> Iterator[Snapshot]:
        """Attend to each turn and yield it. A game to join is joined instead, if `join`."""
        for snapshot in turns:
            if "join_by" not in snapshot:
                yield self._attend(snapshot)
            elif join:
                self.join_ladder_game(snapshot)
            else:
                yield snapshot

    def _attend(self, snapshot: Snapshot) -> Snapshot:
        """Do what a ladder's game needs: join it, or check it. Return its newest snapshot."""
        if "join_by" in snapshot:
            return self.join_ladder_game(snapshot)
        if (watch := self._watch_of(snapshot)) and snapshot["you"] is not None:
            game_id = snapshot["id"]
            if snapshot["result"]:
                watch.note_ending(snapshot)
            elif watch.note_game(game_id) and (lobby := self._saved_commitment(snapshot)):
                self._checker.save_commitment(game_id, lobby)
                watch.note_seat(game_id, self._has_own_entropy(game_id, lobby))
            watch.check_if_due()
        return snapshot

    def _saved_commitment(self, snapshot: Snapshot) -> Mapping[str, Any] | None:
        """Fetch a game's commitment, and keep it as proof that the ladder had this game."""
        if lobby := self._checker.commitment(snapshot["id"]):
            opening = {field: lobby[field] for field in _OPENING}
            file = self.ladder_file(snapshot["ladder"] or "")
            self._checker.home.add_lines(file, {"game": opening})
        return lobby

    def _has_own_entropy(self, game_id: str, lobby: Mapping[str, Any]) -> bool:
        """Say whether the answer to a join or to `/commitment` has this player's entropy."""
        name = lobby.get("name") or lobby["seats"][lobby["you"]]["name"]
        joined, key = _checks.seating_of(name, lobby["events"]), self._checker.key_of(name)
        entropy = joined and joined["data"]["entropy"]
        return entropy == key.binding(key.entropy(lobby["events"][0]["hash"])) or any(
            line.get("sent", {}).get("command") == {"type": "join", "entropy": entropy}
            for line in self._checker.home.read_record(game_id)
        )
