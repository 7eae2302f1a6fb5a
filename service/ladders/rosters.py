"""What only a ladder's host knows of its roster: each name's invitation and student id."""

import hmac
import re
from base64 import b32encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from domain.ladders.state import Ladder
from domain.names import player_id
from service.errors import RequestError, invalid
from service.ladders.writer import require_creator, require_ladder
from service.players.caller import Caller
from service.storage.ladders import LadderRepository, LadderSecrets
from service.storage.submissions import SubmissionRepository


class Invitation(NamedTuple):
    """`player` is the player who has used the invitation, if one has."""

    name: str
    student_id: str | None
    invitation: str
    player: str | None


class Invitations(NamedTuple):
    """They are shown as CSV."""

    invitations: list[Invitation]


@dataclass(frozen=True)
class Rosters:
    ladders: LadderRepository
    submissions: SubmissionRepository

    def invitations(self, ladder_id: str, caller: Caller) -> Invitations:
        ladder = require_ladder(self.ladders, ladder_id).ladder
        require_creator(ladder, caller.require_player().name, "see its invitations")
        if not ladder.terms["invitations"]:
            raise RequestError("not_found", "this ladder was created without `invitations`")
        secrets, found = self.ladders.secrets(ladder_id), []
        players = {it.name: it.name for it in ladder.entrants.values() if it.has_entered}
        if ladder.terms["hosted"]:
            players = self.submissions.authors(ladder_id)
        for name in ladder.terms["allowed"] or []:
            listed, player = ladder.first_listed(name), players.get(name)
            student_id = secrets.get("student_ids", {}).get(player_id(listed))
            found.append(Invitation(listed, student_id, _invitation(secrets, listed), player))
        return Invitations(found)

    def student_ids(self, ladder: Ladder, caller: Caller) -> dict[str, str] | None:
        """Return the entrants' student ids by name, if there are any and the host asks."""
        if not caller.player or caller.player.name != ladder.terms["creator"]:
            return None
        if not (ids := self.ladders.secrets(ladder.id).get("student_ids")):
            return None
        return {name: ids.get(player_id(ladder.first_listed(name)), "") for name in ladder.entrants}


def invited_name(ladder: Ladder, secrets: LadderSecrets, code: str | None) -> str:
    """Return the name on the roster whose invitation this is. Case and dashes do not count."""
    if code is None:
        detail = "this ladder needs your personal invitation; ask its creator for it"
        raise RequestError("forbidden", detail, field="code")
    given = re.sub(r"[^a-z0-9]", "", code.lower())
    for name in ladder.terms["allowed"] or []:
        own = _invitation(secrets, ladder.first_listed(name))
        if hmac.compare_digest(given, own.replace("-", "")):
            return name
    detail = "that is no invitation to this ladder; ask its creator for yours"
    raise RequestError("forbidden", detail, field="code")


def stored_ids(student_ids: Mapping[str, str], roster: list[str] | None) -> dict[str, str]:
    """Return student ids as they are stored. Each must be of a name on the roster."""
    listed = set(map(player_id, roster or []))
    for name in student_ids:
        if player_id(name) not in listed:
            raise invalid("student_ids", f"{name[:40]!r} is not in `allowed`")
    return {player_id(name): student_id for name, student_id in student_ids.items()}


def _invitation(secrets: LadderSecrets, listed: str) -> str:
    mac = hmac.digest(secrets["invitation_key"].encode(), player_id(listed).encode(), "sha256")
    return "-".join(re.findall("....", b32encode(mac[:10]).decode().lower()))
