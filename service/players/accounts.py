"""Checking players' tokens, and telling whose a name is."""

import hmac
import time
from typing import NamedTuple

from domain.bots import HOUSE_BOT_NAMES
from domain.bots.names import SECOND_NAMES, bot_called
from domain.names import normalize_name, player_id
from service.common.cache import Cache
from service.errors import RequestError, invalid
from service.players.caller import Player
from service.players.tokens import token_hash
from service.storage.admin_log import AdminLog
from service.storage.players import Account, PlayerRepository, Token

_CACHED_TOKENS = 10_000
TOKEN_CACHE_SECONDS = 0.5
"""How long a process trusts a token that it has checked. It spares a busy bot a read a request."""


class SignedIn(NamedTuple):
    player: Player
    token: Token


class Accounts:
    def __init__(self, players: PlayerRepository, admin_log: AdminLog) -> None:
        self._players = players
        self._admin_log = admin_log
        self._checked = Cache[bytes, tuple[SignedIn, float]](_CACHED_TOKENS)

    def authenticate(self, secret: str) -> SignedIn:
        """Return whose token this is. The first use of a renewed token retires the old."""
        claimed_id, hashed, now = secret.partition(".")[0], token_hash(secret), time.monotonic()
        checked = self._checked.get(hashed)
        if checked and now - checked[1] < TOKEN_CACHE_SECONDS:
            return checked[0]
        account = self._players.find(claimed_id)
        if not account or not (token := self._token_with(hashed, claimed_id, account)):
            raise unknown_token()
        if account.name in self._admin_log.restrictions().banned:
            detail = "this server's operator has banned this player"
            if self.is_closed(account.name):
                detail = "this account was closed; only the server's operator can open it again"
            raise RequestError("unauthorized", detail, field="player")
        if account.sign_up_salt:
            self._players.forget_salt(claimed_id)  # the sign-up's answer has arrived
        signed_in = SignedIn(Player(claimed_id, account.name, account.bot), token)
        self._checked.put(hashed, (signed_in, now), 1)
        return signed_in

    def can_play(self, name: str) -> bool:
        """Say whether the player of this name, in any spelling, could come to a game."""
        return player_id(name) not in self._admin_log.restrictions().banned_ids

    def is_closed(self, name: str) -> bool:
        """Say whether the player of this name has closed their account, and is not banned too."""
        return player_id(name) in self._admin_log.restrictions().closed

    def real_name(self, shown: str) -> str:
        """Return the name that an alias stands for, so that a name can be sent back as shown."""
        restrictions = self._admin_log.restrictions()
        name = restrictions.names_by_alias.get(shown, shown)
        return name if name in restrictions.banned else shown

    def registered_name(self, name: str, field: str) -> str:
        """Return a player's name as they registered it, from any spelling that reads the same."""
        account = self._players.find(player_id(self.real_name(name)))
        if account is None:
            raise invalid(field, f"no player is named {name!r}; they must register first")
        return account.name

    def house_bot_name(self, asked: str, field: str) -> str:
        """Return the name under which a house bot plays here: the first that no player has.

        The answer never changes, since no player is ever deleted and no new one gets these names.
        """
        bot = bot_called(asked)
        if bot not in SECOND_NAMES:
            return bot
        for name in (bot, SECOND_NAMES[bot]):
            if not self._players.find(player_id(name)):
                return name
        raise invalid(field, f"players here have both names of the {bot} bot; choose another")

    def house_bot_meant(self, name: str) -> str | None:
        """Return the name here of the house bot that a name means, unless it is a player's."""
        plain = normalize_name(name)
        if plain not in HOUSE_BOT_NAMES or self._players.find(player_id(name)):
            return None
        return self.house_bot_name(plain, "name")

    def _token_with(self, hashed: bytes, some_id: str, account: Account) -> Token | None:
        for token in account.tokens:
            if hmac.compare_digest(token.hash, hashed):
                return token
            if hmac.compare_digest(token.next_hash or b"", hashed):
                is_promoted = self._players.promote_token(some_id, token.id, hashed)
                wait_for_token_caches()
                return token._replace(hash=hashed, next_hash=None) if is_promoted else None
        return None


def wait_for_token_caches() -> None:
    """Wait until no process trusts a token that ended before this call."""
    time.sleep(TOKEN_CACHE_SECONDS)


def unknown_token() -> RequestError:
    return RequestError("unauthorized", "this token is not a player's; POST /v1/players gives one")
