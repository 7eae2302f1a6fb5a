"""Finding out who sent a request, and counting it against their limits."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flask import request

from service.api.addresses import client_address
from service.api.hooks import current_trace
from service.errors import RequestError
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.settings import Settings


class Call(NamedTuple):
    """A request as a handler gets it: who sent it, and its validated body and query."""

    caller: Caller
    body: Any
    query: Any


def identify(parts: Mapping[type, Any], cost: int, *, needs_player: bool) -> Caller:
    """Return the caller of the current request, and charge them `cost` requests.

    With a cost of 0 the store is not used, and the caller is only an address.
    """
    environ, logged = request.environ, current_trace().fields
    proxies = parts[Settings].trusted_proxies
    forwarded = environ.get("HTTP_X_FORWARDED_FOR", "")[-500:] if proxies else ""
    address = logged["address"] = client_address(environ.get("REMOTE_ADDR", ""), forwarded, proxies)
    if not cost:
        return Caller(address=address)
    quotas: Quotas = parts[Quotas]
    accounts: Accounts = parts[Accounts]
    quotas.spend("address_requests", address, cost)
    token = _bearer_token(environ.get("HTTP_AUTHORIZATION"))
    player = accounts.authenticate(token) if token else None
    caller = Caller(player, environ.get("HTTP_ROOST_INVITE"), None, token, address)
    if player or needs_player:
        logged["player"] = caller.require_player().id
        quotas.spend("token_requests", logged["player"], cost)
    return caller


def _bearer_token(header: str | None) -> str | None:
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise RequestError("unauthorized", "write the header as 'Authorization: Bearer TOKEN'")
    return token.strip()
