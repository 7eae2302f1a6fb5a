"""Registering players."""

import hmac
import secrets
from dataclasses import dataclass
from typing import Any

from domain.names import clean_name, normalize_name, player_id
from service.common.proposals import Proposal
from service.errors import RequestError
from service.players.caller import Caller, Player
from service.players.confusables import look_of
from service.players.reserved_names import why_reserved
from service.players.tokens import derived_token, new_token, token_hash
from service.storage.lookalikes import Look, LookalikeIndex
from service.storage.players import Account, PlayerRepository


@dataclass(frozen=True)
class SignUps:
    """With a `registration_code`, only those who give it may register."""

    players: PlayerRepository
    lookalikes: LookalikeIndex
    registration_code: str | None

    def register(
        self, caller: Caller, name: str, bot: bool, code: str | None = None
    ) -> Proposal[dict[str, Any]]:
        """Create a player. Return their fields and their `token`.

        A repeat with the same Idempotency-Key gets the same token, until that token is first used.
        """
        name = clean_name(name)
        player, look = Player(player_id(name), name, bot), look_of(name)
        if cause := why_reserved(name):
            raise _taken(cause)
        # The code is checked afterwards, so that each guess counts as a new player.
        return Proposal(["player"], lambda: self._register(caller, player, look, code))

    def _register(
        self, caller: Caller, player: Player, look: Look, code: str | None
    ) -> dict[str, Any]:
        self._check_code(code)
        account = self.players.find(player.id)
        if account is None:
            self._claim(look)
            if token := self._add(player, caller):
                return {**player._asdict(), "token": token}
            account = self.players.find(player.id)
        if account and (token := _first_token(player.id, account, caller)):
            return {"id": player.id, "name": account.name, "bot": account.bot, "token": token}
        raise _taken("another player has that name, or one that reads the same")

    def index_names(self) -> None:
        """Put every player's name in the index of look-alikes. It is safe beside sign-ups."""
        for names in self.players.names_in_batches():
            self.lookalikes.add_taken(map(look_of, names))
        self.lookalikes.mark_complete()

    def _check_code(self, given: str | None) -> None:
        if self.registration_code is None:
            return
        if given is None:
            detail = "this server needs a registration code; ask its operator for it"
        elif not hmac.compare_digest(_code_bytes(given), _code_bytes(self.registration_code)):
            detail = "that is not this server's registration code; ask its operator for it"
        else:
            return
        raise RequestError("forbidden", detail, field="code")

    def _claim(self, look: Look) -> None:
        if not self.lookalikes.is_complete():
            self.index_names()  # release 1.0 kept no such index
        if not self.lookalikes.claim(look):
            raise _taken("that name looks like another player's")

    def _add(self, player: Player, caller: Caller) -> str | None:
        """Store the account and return its token, or None if another request came first."""
        salt, token = b"", new_token(player.id)
        if caller.request:
            salt = secrets.token_bytes(32)
            token = derived_token(player.id, salt, caller.request.key)
        is_added = self.players.add(player.id, player.name, player.bot, token_hash(token), salt)
        return token if is_added else None


def _first_token(some_id: str, account: Account, caller: Caller) -> str | None:
    """Return the account's token if the caller is repeating the request that made it."""
    if not (account.sign_up_salt and caller.request):
        return None
    token = derived_token(some_id, account.sign_up_salt, caller.request.key)
    is_current = any(hmac.compare_digest(token_hash(token), it.hash) for it in account.tokens)
    return token if is_current else None


def _code_bytes(code: str) -> bytes:
    """As in a name, case and spacing do not count."""
    return normalize_name(code).encode(errors="replace")


def _taken(cause: str) -> RequestError:
    return RequestError("name_taken", f"{cause}; choose another", field="name")
