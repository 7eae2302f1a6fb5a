"""A request to enter a ladder or to withdraw: its entry code and its signature."""

import hashlib
import hmac
from typing import Annotated, Any, Literal, TypedDict

from domain.ladders.state import Ladder
from domain.log.schema import Between
from domain.names import normalize_name
from roost.evidence.protocol.entries import EntryStatement
from roost.evidence.protocol.signatures import is_signed
from service.errors import RequestError


class SignedEntry(TypedDict):
    """Your signature, with the ladder's `terms` and the `seq` at which you have `seen` them."""

    terms: dict[str, Any]
    seen: Annotated[int, Between(1, 2**53 - 1)]
    key: Annotated[str, Between(64, 64)]
    signature: Annotated[str, Between(128, 128)]


class Withdrawal(TypedDict, total=False):
    """If you signed your entry, sign this with the same key."""

    signed: SignedEntry


class NewEntry(TypedDict, total=False):
    """Each `version` of your bot has its own row. `code` is the ladder's entry code, if any.

    With `joins`, you must join each game with entropy, or forfeit it. Otherwise you are seated.
    With `signed`, your key fixes that entropy beforehand: see docs/spec/ladder-log.md.
    """

    version: Annotated[str, Between(1, 32)] | None
    code: Annotated[str, Between(1, 128)] | None
    joins: bool
    signed: SignedEntry


def code_digest(ladder_id: str, code: str) -> str:
    """Return what is stored of an entry code. As in a name, case and spacing do not count."""
    text = f"{ladder_id} {normalize_name(code)}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def needs_code(ladder: Ladder, name: str) -> bool:
    """Say whether a player must give the entry code. It is asked for only at the first entry."""
    entrant = ladder.entrants.get(name)
    is_known = name == ladder.terms["creator"] or (entrant and entrant.has_entered)
    return ladder.terms["needs_code"] and not is_known and not ladder.terms["hosted"]


def check_code(ladder: Ladder, given: str | None, stored_digest: str | None) -> None:
    if given is None:
        detail = "this ladder needs an entry code; ask its creator for it"
    elif not hmac.compare_digest(code_digest(ladder.id, given), stored_digest or ""):
        detail = "that is not this ladder's entry code; ask its creator for it"
    else:
        return
    raise RequestError("forbidden", detail, field="code")


def statement_of(
    ladder_id: str, name: str, act: Literal["enter", "withdraw"], asked: NewEntry
) -> EntryStatement | None:
    """Return the statement that a request makes, if it is signed. Refuse a bad signature."""
    if not (signed := asked.get("signed")):
        return None
    statement: EntryStatement = {
        "ladder": ladder_id,
        "name": name,
        "act": act,
        "version": asked.get("version"),
        "joins": asked.get("joins", False),
        **signed,
    }
    if not is_signed("entry", statement):
        detail = "the signature does not fit; docs/spec/ladder-log.md gives the signed bytes"
        raise RequestError("forbidden", detail, field="signed")
    return statement
