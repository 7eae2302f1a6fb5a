"""Players and their tokens."""

import hashlib
import hmac
import secrets
import time
from typing import NamedTuple

from domain.bots import HOUSE_BOTS
from domain.errors import RuleViolation, invalid
from service.names import check_name, id_of
from service.store import accounts, keys
from service.wiring import Service

_VOUCHED_SECONDS = 0.5
"""How long a process takes a token on the store's last word, which spares a busy bot's requests."""


class Player(NamedTuple):
    id: str
    name: str
    bot: bool


def register(service: Service, name: str, bot: bool, address: str) -> tuple[Player, str]:
    """The new player, and their token."""
    check_name(name)
    player = Player(id_of(name), name, bot)
    if player.id in map(id_of, HOUSE_BOTS):
        raise RuleViolation(
            "name_taken", "that name is a house bot's; choose another", field="name"
        )
    service.quotas.spend("address_players", address)
    token = _new_token(player)
    if not accounts.add(service.db, player.id, name, bot, _hashed(token)):
        detail = "another player has that name, or one that reads the same; choose another"
        raise RuleViolation("name_taken", detail, field="name")
    return player, token


def authenticate(service: Service, token: str) -> Player:
    player_id, hashed, asked_at = token.partition(".")[0], _hashed(token), time.monotonic()
    vouched = service.tokens.get(hashed.hex())
    if vouched and asked_at - vouched[1] < _VOUCHED_SECONDS:
        return vouched[0]
    account = accounts.find(service.db, player_id) if keys.is_id(player_id) else None
    if account and (
        hmac.compare_digest(account.token, hashed)
        or (
            hmac.compare_digest(account.next_token or b"", hashed)
            and _retire_old_token(service, player_id, hashed)
        )
    ):
        player = Player(player_id, account.name, account.bot)
        service.tokens.put(hashed.hex(), (player, asked_at), 1)
        return player
    raise RuleViolation("unauthorized", "this token is not a player's; POST /v1/players gives one")


def renew_token(service: Service, player: Player) -> str:
    """The old token works until the new one is used, so a lost answer locks nobody out."""
    token = _new_token(player)
    accounts.offer_token(service.db, player.id, _hashed(token))
    return token


def registered_name(service: Service, name: str, field: str) -> str:
    """A player's name as they spelled it, from any spelling that reads the same."""
    account = accounts.find(service.db, id_of(name))
    if account is None:
        raise invalid(field, f"no player is named {name!r}; they must register first")
    return account.name


def _retire_old_token(service: Service, player_id: str, new_token: bytes) -> bool:
    """When this returns, no process vouches for the old token any more."""
    promoted = accounts.promote_token(service.db, player_id, new_token)
    time.sleep(_VOUCHED_SECONDS)
    return promoted


def _new_token(player: Player) -> str:
    return f"{player.id}.{secrets.token_urlsafe(32)}"


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
