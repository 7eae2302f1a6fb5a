"""A player's several tokens."""

from typing import NotRequired, TypedDict

from domain.log.schema import Name
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.players.own_tokens import IssuedToken, TokenSummary
from service.storage.players import Scope
from service.use_cases import UseCases

blueprint = ApiBlueprint("Players", __name__)


class NewToken(TypedDict):
    """A token to make."""

    label: Name
    scope: NotRequired[Scope]


class TokenList(TypedDict):
    """Your tokens."""

    tokens: list[TokenSummary]


@blueprint.add(
    "POST /v1/me/tokens",
    IssuedToken,
    status=201,
    player=True,
    body=NewToken,
    repeatable=False,
    cost=5,
    examples={"for reading": {"label": "chat bot", "scope": "read"}},
)
def create_token(call: Call, uses: UseCases) -> IssuedToken:
    """Make another token, for a program or a device. Your other tokens go on working."""
    return uses.own_tokens.create(call.caller, call.body["label"], call.body.get("scope", "full"))


@blueprint.add("GET /v1/me/tokens", TokenList, player=True)
def my_tokens(call: Call, uses: UseCases) -> TokenList:
    """Your tokens, oldest first."""
    return {"tokens": uses.own_tokens.all(call.caller)}


@blueprint.add("DELETE /v1/me/tokens/{token_id}", TokenSummary, player=True, cost=5)
def revoke_token(call: Call, uses: UseCases, token_id: str) -> TokenSummary:
    """End one of your tokens, and its streams. Your last full token cannot be ended."""
    return uses.own_tokens.revoke(call.caller, token_id)
