"""What a page needs in order to hide banned names in signed logs."""

from typing import Any, TypedDict

from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.presenting.presenter import AllAliases
from service.use_cases import UseCases

blueprint = ApiBlueprint("Players", __name__)


class AliasList(TypedDict):
    """What to show in place of each banned name, by the hex SHA-256 of that name in UTF-8."""

    aliases: dict[str, str]


@blueprint.add("GET /v1/aliases", AliasList)
def aliases(call: Call, uses: UseCases) -> dict[str, Any]:
    """The aliases of banned players. Events and replays are signed, so they keep the real names."""
    return {"aliases": AllAliases()}
