"""Registering players, and checking and renewing their tokens."""

import hashlib
import hmac
import secrets
import time

from domain.bots import HOUSE_BOTS
from service.common.cache import Cache
from service.errors import RequestError, invalid
from service.players.caller import Caller, Player
from service.players.names import check_name
from service.players.quotas import Quotas
from service.storage.ids import player_id
from service.storage.players import PlayerRepository

_CACHED_TOKENS = 10_000
_TOKEN_CACHE_SECONDS = 0.5
"""How long a process trusts a token that it has checked. It spares a busy bot a read a request."""


class Accounts:
    def __init__(self, players: PlayerRepository, quotas: Quotas) -> None:
        self._players = players
        self._quotas = quotas
        self._checked = Cache[bytes, tuple[Player, float]](_CACHED_TOKENS)

    def register(self, name: str, bot: bool, address: str) -> tuple[Player, str]:
        """Create a player. Return them and their token."""
        check_name(name)
        player = Player(player_id(name), name, bot)
        if player.id in map(player_id, HOUSE_BOTS):
            detail = "that name is a house bot's; choose another"
            raise RequestError("name_taken", detail, field="name")
        is_taken, token = self._players.find(player.id) is not None, _new_token(player)
        if not is_taken:
            self._quotas.spend("address_players", address)
        if is_taken or not self._players.add(player.id, name, bot, _hash(token)):
            detail = "another player has that name, or one that reads the same; choose another"
            raise RequestError("name_taken", detail, field="name")
        return player, token

    def authenticate(self, token: str) -> Player:
        """Return the player whose token this is. The first use of a new token retires the old."""
        claimed_id, hashed, now = token.partition(".")[0], _hash(token), time.monotonic()
        checked = self._checked.get(hashed)
        if checked and now - checked[1] < _TOKEN_CACHE_SECONDS:
            return checked[0]
        account = self._players.find(claimed_id)
        if account and (
            hmac.compare_digest(account.token_hash, hashed)
            or (
                hmac.compare_digest(account.next_token_hash or b"", hashed)
                and self._retire_old_token(claimed_id, hashed)
            )
        ):
            player = Player(claimed_id, account.name, account.bot)
            self._checked.put(hashed, (player, now), 1)
            return player
        raise RequestError(
            "unauthorized", "this token is not a player's; POST /v1/players gives one"
        )

    def check_again(self, caller: Caller) -> None:
        """Refuse a caller whose token has been retired. Answers that stay open call this often."""
        if caller.token:
            self.authenticate(caller.token)

    def renew_token(self, player: Player) -> str:
        """Make a new token. The old one works until it is used, so a lost answer does no harm."""
        token = _new_token(player)
        self._players.offer_token(player.id, _hash(token))
        return token

    def registered_name(self, name: str, field: str) -> str:
        """Return a player's name as they registered it, from any spelling that reads the same."""
        account = self._players.find(player_id(name))
        if account is None:
            raise invalid(field, f"no player is named {name!r}; they must register first")
        return account.name

    def _retire_old_token(self, some_id: str, new_hash: bytes) -> bool:
        """Switch to the new token, and wait until no process has the old one in its cache."""
        promoted = self._players.promote_token(some_id, new_hash)
        time.sleep(_TOKEN_CACHE_SECONDS)
        return promoted


def _new_token(player: Player) -> str:
    return f"{player.id}.{secrets.token_urlsafe(32)}"


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
