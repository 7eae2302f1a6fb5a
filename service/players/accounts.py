"""Checking and renewing players' tokens, and telling whose a name is."""

import hmac
import time

from domain.bots import HOUSE_BOT_NAMES
from domain.bots.names import SECOND_NAMES, bot_called
from domain.names import alias, normalize_name, player_id
from service.common.cache import Cache
from service.errors import RequestError, invalid
from service.players.caller import Player
from service.players.tokens import new_token, token_hash
from service.storage.admin_log import AdminLog
from service.storage.players import PlayerRepository

_CACHED_TOKENS = 10_000
TOKEN_CACHE_SECONDS = 0.5
"""How long a process trusts a token that it has checked. It spares a busy bot a read a request."""


class Accounts:
    def __init__(self, players: PlayerRepository, admin_log: AdminLog) -> None:
        self._players = players
        self._admin_log = admin_log
        self._checked = Cache[bytes, tuple[Player, float]](_CACHED_TOKENS)

    def authenticate(self, token: str) -> Player:
        """Return the player whose token this is. The first use of a new token retires the old."""
        claimed_id, hashed, now = token.partition(".")[0], token_hash(token), time.monotonic()
        checked = self._checked.get(hashed)
        if checked and now - checked[1] < TOKEN_CACHE_SECONDS:
            return checked[0]
        account = self._players.find(claimed_id)
        if account and (
            hmac.compare_digest(account.token_hash, hashed)
            or (
                hmac.compare_digest(account.next_token_hash or b"", hashed)
                and self._retire_old_token(claimed_id, hashed)
            )
        ):
            if account.name in self._admin_log.restrictions().banned:
                detail = "this server's operator has banned this player"
                raise RequestError("unauthorized", detail, field="player")
            if account.sign_up_salt:
                self._players.forget_salt(claimed_id)  # the sign-up's answer has arrived
            player = Player(claimed_id, account.name, account.bot)
            self._checked.put(hashed, (player, now), 1)
            return player
        raise RequestError(
            "unauthorized", "this token is not a player's; POST /v1/players gives one"
        )

    def can_play(self, name: str) -> bool:
        """Say whether the player of this name, in any spelling, could come to a game."""
        return player_id(name) not in map(player_id, self._admin_log.restrictions().banned)

    def renew_token(self, player: Player) -> str:
        """Make a new token. The old one works until it is used, so a lost answer does no harm."""
        token = new_token(player.id)
        self._players.offer_token(player.id, token_hash(token))
        return token

    def real_name(self, shown: str) -> str:
        """Return the name that an alias stands for, so that a name can be sent back as shown."""
        banned = self._admin_log.restrictions().banned
        return next((name for name, number in banned.items() if alias(number) == shown), shown)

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

    def _retire_old_token(self, some_id: str, new_hash: bytes) -> bool:
        """Switch to the new token, and wait until no process has the old one in its cache."""
        promoted = self._players.promote_token(some_id, new_hash)
        time.sleep(TOKEN_CACHE_SECONDS)
        return promoted
