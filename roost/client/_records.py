"""Writes down what a player sends, and what they get. See docs/spec/evidence.md."""

import os
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from roost.client._home import Home, append_lines
from roost.client._recent import Recent
from roost.client.shapes import Receipt, Snapshot

_MOST_UNWRITTEN = 8
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("game", "name", "hash"), (str,)),
    **dict.fromkeys(("seq", "step"), (int,)),
    "seat": (int, type(None)),
}


class GameRecords:
    """The records of one client's games.

    A record with a `sent` join tells a verifier that it has every command of that player. That is
    false of a program that joins here and moves by other means. So a join is saved as `joining`,
    which verifiers ignore, until the program is known to send everything through this client.

    Every kind of line that release 1.1 lacks has a `code`, because its verifier skips those.
    """

    def __init__(
        self, home: Home, receipt_file: str | os.PathLike[str] | None, *, sends_everything: bool
    ) -> None:
        self.receipts: dict[str, Receipt] = {}
        self._home, self._sends_everything = home, sends_everything
        self._is_complete: dict[str, bool] = {}  # by game: whether its joins are saved as `sent`
        self._unwritten = Recent[str, deque[dict[str, Any]]]()  # by game that has no record yet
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

    def has_join(self, game_id: str, name: str | None, entropy: str | None) -> bool:
        lines = self._home.read_record(game_id)
        requests = (line.get("sent", line.get("joining", {})) for line in lines)
        command = {"type": "join", "entropy": entropy}
        return any((it.get("name"), it.get("command")) == (name, command) for it in requests)

    def has_signed_move(self, game_id: str, seat: int | None) -> bool:
        requests = (line.get("sent", {}) for line in self._home.read_record(game_id))
        return any(it.get("step") and it.get("key") and it["seat"] == seat for it in requests)

    def add_command(self, sent: Mapping[str, Any]) -> None:
        """Save a move, a resignation or a leave. A move shows how the program plays all games."""
        if sent["step"]:
            self.mark_complete(sent["game"])
            if sent["command"].get("type") != "resign":
                self.mark_all_complete()
        game_id = sent["game"]
        self._home.add_to_record(game_id, *self._unwritten.pop(game_id, ()), {"sent": sent})

    def add_failure(self, sent: Mapping[str, Any], code: object) -> None:
        """Save that a request was refused with `code`, or that its answer was a `mismatch`."""
        if is_readable(sent):
            printable = str(code)[:40].encode(errors="replace").decode()
            self._home.add_to_record(sent["game"], {"code": printable, "failed": sent})

    def add_observation(self, game_id: str, kind: str, seen: Mapping[str, Any]) -> None:
        """Save a `shown` or a `timed` line.

        Release 1.1 cannot read a record that has only those, so they wait for the first command.
        """
        if not is_readable(seen):
            return
        line = {"code": kind, kind: seen}
        if os.path.isfile(self._home.record_file(game_id)):  # noqa: PTH113 (Path's can raise)
            self._home.add_to_record(game_id, line)
        else:
            self._unwritten.keep(game_id, deque(maxlen=_MOST_UNWRITTEN)).append(line)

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


def is_readable(fields: Mapping[str, Any]) -> bool:
    """Say whether a verifier can read a line. If not, a server could spoil the whole record."""
    heads = [fields[name] for name in ("seen", "since", "until") if name in fields]
    return all(
        type(value) in _TYPES[name]
        for part in (fields, *heads)
        for name, value in part.items()
        if name in _TYPES
    )
