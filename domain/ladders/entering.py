"""The rules for entering and leaving a ladder. The verifier runs them too."""

from domain.errors import RuleViolation, invalid
from domain.ladders.entries import row_name
from domain.ladders.records import Absence, Entered, Withdrew
from domain.ladders.state import Ladder
from domain.names import clean_name, player_id
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.entries import EntryStatement, signed_terms

MOST_ENTRANTS = 100

_MOST_VERSIONS = 20
_MOST_EARLIER_VERSIONS = 200


def clean_version(version: str | None) -> str | None:
    return None if version is None else clean_name(version, "version").strip()


def entry_record(
    ladder: Ladder,
    name: str,
    version: str | None,
    joins: bool,
    statement: EntryStatement | None,
    *,
    invited_as: str | None = None,
    digest: str | None = None,
) -> Entered | None:
    """Return the record that enters a player, or None if they are entered already.

    The caller has checked that the statement is for this entry, and that its signature fits.
    `invited_as` is the name on the player's invitation, and `digest` is that of their submission.
    """
    entrant, listed = ladder.entrants.get(name), _require_place(ladder, name, invited_as)
    if ladder.terms["hosted"] != bool(digest) or (digest and not (statement and joins)):
        detail = "a hosted ladder's bots are handed in with `roost submit`, and no other's are"
        raise RuleViolation("forbidden", detail)
    if ladder.terms["signed_entries"] and not (statement and joins):
        detail = (
            "this ladder takes only signed entries that join; use a newer `roost bot` or client"
        )
        raise RuleViolation("forbidden", detail, field="signed")
    if entrant and entrant.key:
        _check_key(ladder, entrant.key, statement)
    asked = "entered", version, joins, statement["key"] if statement else None
    if entrant and (entrant.status, entrant.version, entrant.joins, entrant.key) == asked:
        return None
    _check_room(ladder, name, listed, version)
    record: Entered = {"type": "entered", "name": name}
    if version is not None:
        record["version"] = version
    if listed != name:
        record["listed_as"] = listed
    if joins:
        record["joins"] = True
    if digest:
        record["digest"] = digest
    if statement or (entrant and entrant.key):
        record["statement"] = statement and _if_current(ladder, statement)
    return record


def check_may_enter(ladder: Ladder, name: str, version: str) -> None:
    """Refuse a version that could not be entered now, however the entry was made."""
    _check_room(ladder, name, _require_place(ladder, name), version)


def withdrawal_record(
    ladder: Ladder, name: str, reason: Absence, statement: EntryStatement | None = None
) -> Withdrew | None:
    """Return the record by which an entrant has `left` or is `removed`, or None if that is so."""
    entrant = ladder.entrants[name]
    if entrant.status in (reason, "removed"):
        return None
    record: Withdrew = {"type": "withdrew", "name": name, "reason": reason}
    if reason == "left" and entrant.key:
        _check_key(ladder, entrant.key, statement)
        is_signed = statement and statement["key"] == entrant.key
        record["statement"] = _if_current(ladder, statement) if statement and is_signed else None
    return record


def _require_place(ladder: Ladder, name: str, invited_as: str | None = None) -> str:
    """Return the name under which a player may enter, as `allowed` spells it."""
    entrant, listed = ladder.entrants.get(name), listed_name(ladder, name)
    if entrant and entrant.status == "removed":
        raise RuleViolation("forbidden", "this ladder's creator has removed you from it")
    if invited_as not in (None, listed) and ladder.terms["invitations"]:
        # Someone else may have registered the name on the invitation.
        invited = ladder.entrants.get(invited_as or "")
        if listed or entrant or listed_name(ladder, invited_as or "") != invited_as:
            raise RuleViolation("forbidden", "that invitation is another player's", field="code")
        if invited and invited.has_entered:
            raise RuleViolation("forbidden", "that invitation has been used", field="code")
        listed = invited_as
    if listed is None:
        detail = f"this ladder is only for the players that its creator named, and not for {name!r}"
        raise RuleViolation("forbidden", detail)
    if ladder.status != "running":
        raise RuleViolation("not_running", f"this ladder has {ladder.status}; enter another")
    return listed


def _check_room(ladder: Ladder, name: str, listed: str, version: str | None) -> None:
    _check_name(ladder, name)
    if ladder.roster:
        _check_round_robin(ladder, name, listed, version)
    elif name not in ladder.entrants and len(ladder.entrants) >= MOST_ENTRANTS:
        detail = f"this ladder has {MOST_ENTRANTS} entrants; enter another"
        raise RuleViolation("seat_taken", detail)
    _check_row(ladder, name, version)


def _check_key(ladder: Ladder, key: str, statement: EntryStatement | None) -> None:
    """With `signed_entries` a name keeps its first key, so nobody can take an entry over."""
    if ladder.terms["signed_entries"] and not (statement and statement["key"] == key):
        detail = (
            "this ladder takes only the key that you entered with; use that device, or copy "
            "its player.key"
        )
        raise RuleViolation("forbidden", detail, field="signed")


def _if_current(ladder: Ladder, statement: EntryStatement) -> EntryStatement:
    """Refuse a statement on other terms, and one that could have been used before."""
    entrant = ladder.entrants.get(statement["name"])
    if canonical(statement["terms"]) != canonical(signed_terms(ladder.terms)):  # 6.0 is not 6
        raise RuleViolation("stale", "the ladder's terms are not those signed; read them again")
    if not (entrant.stated_at if entrant else 0) <= statement["seen"] <= ladder.seq:
        raise RuleViolation("stale", "signed.seen is out of date; read the ladder, then sign again")
    return statement


def _check_name(ladder: Ladder, name: str) -> None:
    """Refuse another entrant's name, in any spelling. Accounts do too, but a log may lie."""
    for other in ladder.entrants.values():
        is_another = other.kind == "bot" or (other.has_entered and other.name != name)
        if is_another and player_id(other.name) == player_id(name):
            raise RuleViolation("forbidden", "that name is another entrant's, or a house bot's")


def listed_name(ladder: Ladder, name: str) -> str | None:
    """Return a name as `allowed` spells it, or None if it is not allowed."""
    allowed = ladder.terms["allowed"]
    if allowed is None:
        return name
    return next((each for each in allowed if player_id(each) == player_id(name)), None)


def _check_round_robin(ladder: Ladder, name: str, listed: str, version: str | None) -> None:
    if listed not in ladder.roster:
        raise RuleViolation("forbidden", "this round robin has started without you")
    entrant = ladder.entrants[listed]
    if entrant.status == "removed":
        raise RuleViolation("forbidden", "this ladder's creator has removed you from it")
    if ladder.rows[entrant.row].paired and entrant.row != row_name(listed, version):
        detail = f"a round robin has one row for each entrant, and yours is {entrant.row!r}"
        raise RuleViolation("forbidden", detail, field="version")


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
