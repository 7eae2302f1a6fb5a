"""The operator's acts. Each is recorded before it is carried out, and is safe to repeat."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from domain.names import player_id
from service.announcements import AccessChanged, Announcements, PlayersBanned
from service.errors import RequestError
from service.ladders.commands import LadderCommands
from service.ladders.writer import require_ladder
from service.players.accounts import TOKEN_CACHE_SECONDS, Accounts
from service.players.tokens import new_token, token_hash
from service.storage.admin_log import CACHE_SECONDS, ActType, AdminLog
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository
from service.storage.players import PlayerRepository


class Note(NamedTuple):
    """Who is acting, and why."""

    by: str
    reason: str | None = None


def wait_for_every_process() -> None:
    """Wait until no process trusts what it read of tokens and restrictions before this call."""
    time.sleep(CACHE_SECONDS + TOKEN_CACHE_SECONDS)


@dataclass
class Admin:
    log: AdminLog
    accounts: Accounts
    ladder_commands: LadderCommands
    players: PlayerRepository
    games: GameRepository
    ladders: LadderRepository
    announcements: Announcements
    settle: Callable[[], None] = wait_for_every_process

    def reset_token(self, name: str, note: Note) -> str:
        """Return a new token for a player. All their other tokens end."""
        name = self.accounts.registered_name(name, "name")
        self._record("reset-token", name, note)
        token = new_token(player_id(name))
        self.players.replace_tokens(player_id(name), token_hash(token))
        self._announce(AccessChanged())
        return token

    def ban(self, name: str, note: Note) -> str:
        """Ban a player, and return their name as registered."""
        name = self.accounts.registered_name(name, "name")
        self._record("ban", name, note)
        self._announce(PlayersBanned([name]), AccessChanged())
        return name

    def unban(self, name: str, note: Note) -> str:
        name = self.accounts.registered_name(name, "name")
        if name not in self.log.restrictions().banned:
            raise RequestError("not_found", f"{name!r} is not banned")
        self._record("unban", name, note)
        self.settle()
        return name

    def stop_ladder(self, ladder_id: str, note: Note) -> None:
        creator = require_ladder(self.ladders, ladder_id).ladder.terms["creator"]
        self._record("stop-ladder", ladder_id, note)
        self.ladder_commands.stop(ladder_id, creator)

    def hide(self, some_id: str, note: Note) -> str:
        """Hide a game or a ladder. Return which of the two it is."""
        kind = "ladder" if self.ladders.load(some_id) else "game"
        if kind == "game" and not self.games.load(some_id):
            raise RequestError("not_found", f"no game or ladder has the id {some_id}")
        self._record("hide", some_id, note)
        self._announce(AccessChanged())
        return kind

    def unhide(self, some_id: str, note: Note) -> None:
        if some_id not in self.log.restrictions().hidden:
            raise RequestError("not_found", f"{some_id} is not hidden")
        self._record("unhide", some_id, note)
        self.settle()

    def _record(self, act: ActType, subject: str, note: Note) -> None:
        self.log.record({"type": act, "subject": subject, "reason": note.reason, "by": note.by})

    def _announce(self, *news: object) -> None:
        self.settle()  # or a request could still undo what a subscriber does
        for each in news:
            self.announcements.announce(each)
