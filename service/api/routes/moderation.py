"""Closing your account, and what a page needs in order to hide such names in signed logs."""

import re
from typing import Annotated, Any, TypedDict

from flask import Response, request

from domain.log.schema import Between
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.errors import invalid
from service.presenting.aliases import ListedAliases
from service.presenting.presenter import AllAliases, OwnName
from service.use_cases import UseCases

blueprint = ApiBlueprint("Players", __name__)

_DIGESTS = re.compile("[0-9a-f]{64}(,[0-9a-f]{64}){0,49}")


class AliasList(TypedDict):
    """What to show in place of each banned name, by the hex SHA-256 of that name in UTF-8."""

    aliases: dict[str, str]


class AliasesWanted(TypedDict, total=False):
    of: Annotated[str, Between(64, 4000)]


class ClosedAccount(TypedDict):
    """An account that has just been closed."""

    alias: str


@blueprint.add("GET /v1/aliases", AliasList, query=AliasesWanted, has_etag=True)
def aliases(call: Call, uses: UseCases) -> Response | AliasList:
    """The aliases of banned players and closed accounts.

    Events and replays are signed, so they keep the real names. The whole list can be long: ask
    only for the names that you show, or send its `ETag` back as `If-None-Match`.
    """
    listed: ListedAliases = call.present(AllAliases())
    if wanted := call.query.get("of"):
        if not _DIGESTS.fullmatch(wanted):
            raise invalid("of", "give 1 to 50 SHA-256 hashes in lower-case hex, between commas")
        known = listed.by_digest
        return {"aliases": {it: known[it] for it in wanted.split(",") if it in known}}
    headers = {"Cache-Control": "no-cache", "ETag": f'"{listed.tag}"'}
    if request.if_none_match.contains_weak(listed.tag):
        return Response(status=304, headers=headers)
    return Response(listed.content, headers=headers, content_type="application/json")


@blueprint.add("DELETE /v1/me", ClosedAccount, player=True, cost=20)
def close_account(call: Call, uses: UseCases) -> dict[str, Any]:
    """Close your account. All your tokens end, and an alias takes the place of your name.

    Signed logs keep the name, and nobody can register it again. Only the operator can undo this.
    """
    uses.account_closing.close(call.caller.require_player())
    return {"alias": OwnName()}
