"""A ladder's terms: all that its creator chose."""

from typing import Any, cast

from domain.ladders.records import BasicTerms, Opened, Schedule, Scoring
from domain.log.timestamps import Timestamp

UNLIMITED_GAMES = 1_000_000_000
"""The `games` of an unlimited ladder. The field is always a number, which clients rely on."""

OPTIONAL_TERMS: dict[str, Any] = {
    "schedule": "open",
    "private": False,
    "unlimited": False,
    "games_per_hour": None,
    "starts_at": None,
    "ends_at": None,
    "grace_seconds": 60,
    "paused": False,
    "needs_code": False,
    "signed_entries": False,
    "scoring": 1,
    "invitations": False,
    "hosted": False,
    "hide_names": False,
}
"""The terms that an `opened` record may leave out, and what that means. These never change."""

_NEWER_TERMS = ("scoring", "invitations", "hosted")
_TOO_NEW: list[Any] = [[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]
"""Release 1.1 can play on a ladder with those terms, but its verifier would call one unsound.

It gives no verdict on a record that is nested more than 16 deep, so `opened` is made that deep.
"""


class Terms(BasicTerms):
    schedule: Schedule
    private: bool
    unlimited: bool
    games_per_hour: int | None
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    grace_seconds: int
    paused: bool
    needs_code: bool
    signed_entries: bool
    scoring: Scoring
    invitations: bool
    hosted: bool
    hide_names: bool


def terms_of(opened: Opened) -> Terms:
    """Return the terms with which a ladder began, with every default written out."""
    known = {**OPTIONAL_TERMS, **opened}
    return cast(Terms, {name: known[name] for name in Terms.__annotations__})


def opening_record(terms: Terms) -> Opened:
    """Return the first record of a ladder with these terms."""
    stated = {
        name: value for name, value in terms.items() if OPTIONAL_TERMS.get(name, ...) != value
    }
    # Only a ladder that needs it has the later version, which release 1.1 cannot even enter.
    version: dict[str, Any] = {"log_version": 2} if terms["signed_entries"] else {}
    if not version and stated.keys() & _NEWER_TERMS:
        version["too_new"] = _TOO_NEW
    return cast(Opened, {"type": "opened", **version, **stated})
