"""Writes down what a player sends, and the receipts that they get. See docs/evidence.md."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from roost.client._home import Home, append_lines
from roost.client.shapes import Receipt, Snapshot


class GameRecords:
    """The records of one client's games.

    A record with a `sent` join tells a verifier that it has every command of that player. That is
    false of a program that joins here and moves by other means. So a join is saved as `joining`,
    which verifiers ignore, until the program is known to send everything through this client.
    """

    def __init__(
        self, home: Home, receipt_file: str | os.PathLike[str] | None, *, sends_everything: bool
    ) -> None:
        self.receipts: dict[str, Receipt] = {}
        self._home, self._sends_everything = home, sends_everything
        self._is_complete: dict[str, bool] = {}  # by game: whether its joins are saved as `sent`
        self._receipt_file = Path(receipt_file).absolute() if receipt_file else None
        if self._receipt_file:
            self._receipt_file.open("ab").close()  # fail now, and not once a move has been made

    def add_join(self, sent: Mapping[str, Any], commitment: Receipt, *, is_complete: bool) -> None:
        game_id, is_complete = sent["game"], is_complete or self._sends_everything
        line = {"sent": sent} if is_complete else {"receipt": commitment, "joining": sent}
        self._home.add_to_record(game_id, line)
        self._is_complete[game_id] = False
        if is_complete or self._sends_everything:  # another thread may have moved meanwhile
            self.mark_complete(game_id)

    def has_join(self, game_id: str, entropy: str | None) -> bool:
        return any(
            line.get("sent", line.get("joining", {})).get("command")
            == {"type": "join", "entropy": entropy}
            for line in self._home.read_record(game_id)
        )

    def add_command(self, sent: Mapping[str, Any]) -> None:
        """Save a move, a resignation or a leave. A move shows how the program plays all games."""
        if sent["step"]:
            self.mark_complete(sent["game"])
            if sent["command"].get("type") != "resign":
                self.mark_all_complete()
        self._home.add_to_record(sent["game"], {"sent": sent})

    def mark_all_complete(self) -> None:
        if not self._sends_everything:
            self._sends_everything = True
            for game_id in self._is_complete.copy():
                self.mark_complete(game_id)

    def mark_complete(self, game_id: str) -> None:
        """Save a game's joins as `sent`. An earlier run of the program may have made them."""
        if not self._is_complete.get(game_id):
            self._is_complete[game_id] = True
            lines = self._home.read_record(game_id)
            joins = [{"sent": line["joining"]} for line in lines if "joining" in line]
            if missing := [join for join in joins if join not in lines]:
                self._home.add_to_record(game_id, *missing)

    def keep_receipt(self, snapshot: Snapshot) -> Snapshot:
        if receipt := snapshot.get("receipt"):
            self.receipts[receipt["game"]] = receipt
            if self._receipt_file:
                append_lines(self._receipt_file, receipt)
        return snapshot
