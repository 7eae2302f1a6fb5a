"""Who may enter a ladder, and under which version."""

import hashlib
import hmac
from typing import Annotated, TypedDict

from domain.ladders.entries import row_name
from domain.ladders.records import Entered
from domain.ladders.state import Ladder
from domain.log.schema import Between
from domain.names import clean_name, normalize_name, player_id
from service.errors import RequestError, invalid
from service.ladders.terms import MOST_ENTRANTS

_MOST_VERSIONS = 20
_MOST_EARLIER_VERSIONS = 200


class NewEntry(TypedDict, total=False):
    """Each `version` of your bot has its own row. `code` is the ladder's entry code, if any.

    With `joins`, you must join each game with entropy, or forfeit it. Otherwise you are seated.
    """

    version: Annotated[str, Between(1, 32)] | None
    code: Annotated[str, Between(1, 128)] | None
    joins: bool


def code_digest(ladder_id: str, code: str) -> str:
    """Return what is stored of an entry code. As in a name, case and spacing do not count."""
    text = f"{ladder_id} {normalize_name(code)}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def needs_code(ladder: Ladder, name: str) -> bool:
    """Say whether a player must give the entry code. It is asked for only at the first entry."""
    entrant = ladder.entrants.get(name)
    is_known = name == ladder.terms["creator"] or (entrant and entrant.has_entered)
    return ladder.terms["needs_code"] and not is_known


def check_code(ladder: Ladder, given: str | None, stored_digest: str | None) -> None:
    if given is None:
        detail = "this ladder needs an entry code; ask its creator for it"
    elif not hmac.compare_digest(code_digest(ladder.id, given), stored_digest or ""):
        detail = "that is not this ladder's entry code; ask its creator for it"
    else:
        return
    raise RequestError("forbidden", detail, field="code")


def clean_version(version: str | None) -> str | None:
    return None if version is None else clean_name(version, "version").strip()


def entry_record(ladder: Ladder, name: str, version: str | None, joins: bool) -> Entered | None:
    """Return the record that enters a player, or None if they are entered already."""
    entrant, listed = ladder.entrants.get(name), _listed_name(ladder, name)
    if entrant and entrant.status == "removed":
        raise RequestError("forbidden", "this ladder's creator has removed you from it")
    if listed is None:
        raise RequestError(
            "forbidden", "this ladder is only for the players that its creator named"
        )
    if ladder.status != "running":
        raise RequestError("not_running", f"this ladder has {ladder.status}; enter another")
    if entrant and (entrant.status, entrant.version, entrant.joins) == ("entered", version, joins):
        return None
    if ladder.roster:
        _check_round_robin(ladder, name, listed, version)
    elif not entrant and len(ladder.entrants) >= MOST_ENTRANTS:
        raise RequestError("seat_taken", f"this ladder has {MOST_ENTRANTS} entrants; enter another")
    _check_row(ladder, name, version)
    record: Entered = {"type": "entered", "name": name}
    if version is not None:
        record["version"] = version
    if listed != name:
        record["listed_as"] = listed
    if joins:
        record["joins"] = True
    return record


def _listed_name(ladder: Ladder, name: str) -> str | None:
    """Return a name as `allowed` spells it, or None if it is not allowed."""
    allowed = ladder.terms["allowed"]
    if allowed is None:
        return name
    return next((each for each in allowed if player_id(each) == player_id(name)), None)


def _check_round_robin(ladder: Ladder, name: str, listed: str, version: str | None) -> None:
    if listed not in ladder.roster:
        raise RequestError("forbidden", "this round robin has started without you")
    entrant = ladder.entrants[listed]
    if entrant.status == "removed":
        raise RequestError("forbidden", "this ladder's creator has removed you from it")
    if ladder.rows[entrant.row].paired and entrant.row != row_name(listed, version):
        detail = f"a round robin has one row for each entrant, and yours is {entrant.row!r}"
        raise RequestError("forbidden", detail, field="version")


def _check_row(ladder: Ladder, name: str, version: str | None) -> None:
    """Refuse a new row if there are too many, or if it would read as another player's."""
    wanted = row_name(name, version)
    for taken, owner in [
        *((row.name, row.player) for row in ladder.rows.values()),
        *((each, each) for each in ladder.terms["allowed"] or []),
    ]:
        if player_id(taken) == player_id(wanted) and player_id(owner) != player_id(name):
            raise invalid("version", f"{taken!r} is another player's row; give another version")
    own = sum(row.player == name and row.paired > 0 for row in ladder.rows.values())
    if wanted in ladder.rows or not own:
        return
    if own >= _MOST_VERSIONS:
        raise invalid("version", f"a player has at most {_MOST_VERSIONS} versions on one ladder")
    if len(ladder.rows) - len(ladder.entrants) >= _MOST_EARLIER_VERSIONS:
        raise invalid("version", f"this ladder has {_MOST_EARLIER_VERSIONS} earlier versions")
