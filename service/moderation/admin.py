"""The operator's acts. Each is recorded before it is carried out, and is safe to repeat."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

from domain.errors import TooNew
from service.errors import CorruptLog, RequestError
from service.ladders.commands import LadderCommands
from service.ladders.writer import require_ladder
from service.players.accounts import Accounts
from service.players.caller import Caller, Player
from service.players.tokens import new_token, token_hash
from service.storage.admin_log import ActType, AdminLog
from service.storage.games import GameRepository
from service.storage.ids import player_id
from service.storage.ladders import LadderRepository
from service.storage.players import PlayerRepository
from service.storage.rebuilder import Rebuilder

_log = logging.getLogger("roost")


class Note(NamedTuple):
    """Who is acting, and why."""

    by: str
    reason: str | None = None


@dataclass(frozen=True)
class Admin:
    log: AdminLog
    accounts: Accounts
    ladder_commands: LadderCommands
    players: PlayerRepository
    games: GameRepository
    ladders: LadderRepository
    rebuilder: Rebuilder

    def reset_token(self, name: str, note: Note) -> str:
        """Return a new token for a player. All their other tokens end."""
        name = self.accounts.registered_name(name, "name")
        self._record("reset-token", name, note)
        token = new_token(player_id(name))
        self.players.replace_token(player_id(name), token_hash(token))
        return token

    def ban(self, name: str, note: Note) -> str:
        """Ban a player, and return their name as registered. Call `leave_ladders` next."""
        name = self.accounts.registered_name(name, "name")
        self._record("ban", name, note)
        return name

    def leave_ladders(self, name: str) -> list[str]:
        """Withdraw a player from the running ladders, and return the ids of those."""
        left = []
        for ladder_id in self.rebuilder.stored_ids("ladder"):
            try:
                ladder = require_ladder(self.ladders, ladder_id).ladder
            except (CorruptLog, TooNew) as error:
                _log.warning("skipped ladder %s: %s", ladder_id, error)
                continue
            entrant = ladder.entrants.get(name)
            if ladder.status == "running" and entrant and entrant.status == "entered":
                self.ladder_commands.withdraw(ladder_id, _acting_as(name), None)
                left.append(ladder_id)
        return left

    def unban(self, name: str, note: Note) -> str:
        name = self.accounts.registered_name(name, "name")
        if name not in self.log.restrictions().banned:
            raise RequestError("not_found", f"{name!r} is not banned")
        self._record("unban", name, note)
        return name

    def stop_ladder(self, ladder_id: str, note: Note) -> None:
        creator = require_ladder(self.ladders, ladder_id).ladder.terms["creator"]
        self._record("stop-ladder", ladder_id, note)
        self.ladder_commands.stop(ladder_id, _acting_as(creator))

    def hide(self, some_id: str, note: Note) -> str:
        """Hide a game or a ladder. Return which of the two it is."""
        kind = "ladder" if self.ladders.load(some_id) else "game"
        if kind == "game" and not self.games.load(some_id):
            raise RequestError("not_found", f"no game or ladder has the id {some_id}")
        self._record("hide", some_id, note)
        return kind

    def unhide(self, some_id: str, note: Note) -> None:
        if some_id not in self.log.restrictions().hidden:
            raise RequestError("not_found", f"{some_id} is not hidden")
        self._record("unhide", some_id, note)

    def _record(self, act: ActType, subject: str, note: Note) -> None:
        self.log.record({"type": act, "subject": subject, "reason": note.reason, "by": note.by})


def _acting_as(name: str) -> Caller:
    return Caller(Player(player_id(name), name, bot=False))
