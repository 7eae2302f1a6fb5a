"""What a player does with their own tokens: making, listing, renewing and revoking them."""

import secrets
from dataclasses import dataclass
from typing import TypedDict

from domain.log.timestamps import Timestamp
from domain.names import clean_name
from service.errors import RequestError
from service.players.accounts import unknown_token, wait_for_token_caches
from service.players.caller import Caller
from service.players.tokens import new_token, token_hash
from service.storage.clock import Clock
from service.storage.players import PlayerRepository, Scope, Token

_MOST_TOKENS = 20


class TokenSummary(TypedDict):
    """One of your tokens, without its secret."""

    id: str
    label: str
    scope: Scope
    created_at: Timestamp | None
    current: bool


class IssuedToken(TokenSummary):
    """A new token. Its secret is shown this once."""

    token: str


@dataclass(frozen=True)
class OwnTokens:
    players: PlayerRepository
    clock: Clock

    def all(self, caller: Caller) -> list[TokenSummary]:
        """Return the caller's tokens, oldest first."""
        return [_summary(token, caller) for token in self._stored(caller)]

    def create(self, caller: Caller, label: str, scope: Scope) -> IssuedToken:
        player, label = caller.require_player(), clean_name(label, "label")
        if len(self._stored(caller)) >= _MOST_TOKENS:
            detail = f"a player may have {_MOST_TOKENS} tokens; revoke one first"
            raise RequestError("forbidden", detail)
        secret = new_token(player.id)
        token = Token(
            secrets.token_hex(6), token_hash(secret), None, label, scope, self.clock.now()
        )
        if not self.players.add_token(player.id, _current(caller), token):
            raise unknown_token()
        return {**_summary(token, caller), "token": secret}

    def renew(self, caller: Caller) -> str:
        """Make a secret to replace the caller's. That works until the new one is used."""
        player = caller.require_player()
        secret = new_token(player.id)
        if not self.players.offer_token(player.id, _current(caller), token_hash(secret)):
            raise unknown_token()
        return secret

    def revoke(self, caller: Caller, token_id: str) -> TokenSummary:
        """End one token. When this returns, no node takes it."""
        player, by = caller.require_player(), _current(caller)
        tokens = {token.id: token for token in self._stored(caller)}
        if not (token := tokens.get(token_id)):
            raise RequestError("not_found", "you have no such token; GET /v1/me/tokens lists them")
        while token_id in tokens:  # more than once only if another request has ended a token
            if by.id not in tokens or tokens[by.id].hash != by.hash:
                raise unknown_token()
            staying = [it for it in tokens.values() if it.scope == "full" and it.id != token_id]
            if not staying:
                detail = "that is your only full token; make another first, or renew this one"
                raise RequestError("forbidden", detail)
            self.players.revoke_token(player.id, by, token_id, staying[0])
            tokens = {it.id: it for it in self._stored(caller)}
        wait_for_token_caches()
        return _summary(token, caller)

    def _stored(self, caller: Caller) -> list[Token]:
        account = self.players.find(caller.require_player().id)
        return account.tokens if account else []


def _current(caller: Caller) -> Token:
    if caller.token is None:
        raise unknown_token()
    return caller.token


def _summary(token: Token, caller: Caller) -> TokenSummary:
    return {
        "id": token.id,
        "label": token.label,
        "scope": token.scope,
        "created_at": token.created_at,
        "current": token.id == _current(caller).id,
    }
