"""The terms that a creator asks for, checked and written out."""

from datetime import UTC, datetime
from typing import Annotated, Any, NotRequired, cast

from domain.errors import RuleViolation
from domain.ladders.class_lists import LONGEST_ID
from domain.ladders.editing import BoundedTerms, check_terms, records_for_terms
from domain.ladders.records import Record, Schedule, Scoring
from domain.ladders.state import Ladder
from domain.ladders.terms import OPTIONAL_TERMS, UNLIMITED_GAMES, Terms
from domain.log.schema import Between
from domain.log.timestamps import Timestamp, timestamp
from domain.names import clean_name, is_alias, normalize_name, player_id
from service.common.choices import BotName, GameName
from service.errors import RequestError, invalid
from service.players.accounts import Accounts

LadderName = Annotated[str, Between(1, 64)]
EntryCode = Annotated[str, Between(4, 64)]
Time = Annotated[str, Between(1, 40)]

_DEFAULTS: dict[str, Any] = {
    "id": "",
    "games": 1000,
    "move_seconds": 60,
    "concurrency": 8,
    "wait_for_player": False,
    "bots": [],
    "allowed": None,
    **OPTIONAL_TERMS,
}


class _Changeable(BoundedTerms, total=False):
    bots: Annotated[list[BotName], Between(0, 10)]
    wait_for_player: bool
    unlimited: bool
    starts_at: Time | None
    ends_at: Time | None
    paused: bool
    entry_code: EntryCode | None
    student_ids: dict[str, Annotated[str, Between(1, LONGEST_ID)]]


class NewLadder(_Changeable):
    """`players` is seats a game; `games` the number to stop at (1,000); `bots` are house bots.

    An entrant plays `concurrency` games at once (8), with `move_seconds` (60) for a move. Only the
    players named in `allowed` may enter, if it is given, and only with the `entry_code`, if that
    is. With `wait_for_player`, house bots play only while a player is entered. A `round_robin`
    plays every pairing equally often. Times are ISO 8601, with a zone. A `private` ladder and its
    games are in no public list. With `signed_entries`, every entrant must sign, so nobody can pick
    a deal; clients and verifiers of release 1.1 cannot use such a ladder. A `hosted` ladder's
    bots are handed in, and its creator runs them.
    """

    name: LadderName
    game: GameName
    players: Annotated[int, Between(1, 99)]
    schedule: NotRequired[Schedule]
    private: NotRequired[bool]
    signed_entries: NotRequired[bool]
    scoring: NotRequired[Scoring]
    invitations: NotRequired[bool]
    hosted: NotRequired[bool]
    hide_names: NotRequired[bool]


class LadderEdit(_Changeable, total=False):
    """The terms to change. `allowed` and `bots` are replaced whole, and null clears a term."""

    name: LadderName


def new_terms(creator: str, asked: NewLadder, accounts: Accounts) -> Terms:
    """Check a new ladder's terms, and fill in the defaults. The id is left empty."""
    terms = _merged(cast(Terms, {**_DEFAULTS, "creator": creator}), dict(asked), accounts)
    check_terms(terms)
    return terms


def records_for_edit(
    ladder: Ladder, asked: LadderEdit, accounts: Accounts, now: Timestamp, *, is_new_code: bool
) -> list[Record]:
    """Return the records that give a ladder the terms that were asked for."""
    changes: dict[str, Any] = dict(asked)
    if changes.get("allowed"):  # a class list still has the names on the invitations
        entered = {player_id(ladder.first_listed(name)): name for name in ladder.entrants}
        changes["allowed"] = [entered.get(player_id(it), it) for it in changes["allowed"]]
    terms = _merged(ladder.terms, changes, accounts)
    records = records_for_terms(ladder, terms, is_new_code=is_new_code)
    if terms["ends_at"] != ladder.terms["ends_at"]:
        require_future_end(terms, now)
    return records


def require_future_end(terms: Terms, now: Timestamp) -> None:
    if terms["ends_at"] and terms["ends_at"] <= now:
        raise invalid("ends_at", f"it is {now} already; give a later time")


def _merged(base: Terms, asked: dict[str, Any], accounts: Accounts) -> Terms:
    """Return `base` with the terms that were asked for, written out as they are stored."""
    if "name" in asked:
        asked["name"] = clean_name(asked["name"])
    if "bots" in asked:
        asked["bots"] = [accounts.house_bot_name(bot, "bots") for bot in asked["bots"]]
    asked.pop("student_ids", None)
    if asked.get("invitations", base["invitations"]):
        if asked.pop("entry_code", None) is not None:
            raise invalid("entry_code", "a ladder with `invitations` has no shared code")
        if not base["needs_code"]:
            asked["needs_code"] = True
    if "entry_code" in asked:
        code = asked.pop("entry_code")
        if code is not None and not normalize_name(code):
            raise invalid("entry_code", "it may not be blank")
        asked["needs_code"] = code is not None
    for field in ("starts_at", "ends_at"):
        if asked.get(field) is not None:
            asked[field] = parse_time(asked[field], field)
    if asked.get("unlimited"):
        if "games" in asked:
            raise invalid("unlimited", "give either this or `games`, not both")
        asked["games"] = UNLIMITED_GAMES
    elif "games" in asked:
        asked["unlimited"] = False
    elif base["unlimited"] and "unlimited" in asked:
        raise invalid("games", "give the number of games to stop at")
    terms = cast(Terms, {**base, **asked})
    if terms["allowed"] is not None and asked.keys() & {"allowed", "needs_code"}:
        # A name that is listed already keeps its spelling until that player enters.
        listed = {player_id(name): name for name in base["allowed"] or []}
        for name in terms["allowed"]:
            if player_id(name) not in listed and accounts.house_bot_meant(name):
                raise invalid("allowed", f"{name!r} is a house bot; name it in `bots`")
            # The ladder's public log would give away the name that an alias hides.
            if is_alias(name) and player_id(accounts.real_name(name)) not in listed:
                raise invalid("allowed", f"{name!r} stands for a player who cannot come")
        roster = _roster(terms["allowed"], accounts, needs_code=terms["needs_code"])
        terms["allowed"] = [listed.get(player_id(name), name) for name in roster]
        # With an invitation, another person can come under a name that is closed.
        for name in roster if terms["schedule"] == "round_robin" else ():
            may_come = terms["invitations"] and accounts.is_closed(name)
            if not (player_id(name) in listed or accounts.can_play(name) or may_come):
                cause = f"{name!r} is banned or has closed their account"
                raise invalid("allowed", f"{cause}, and a round robin would wait for them")
    # Only when asked for: a ban may have shortened the roster, and other edits must still work.
    allowed, names_entrants = terms["allowed"], asked.keys() & {"allowed", "bots"}
    if names_entrants and allowed is not None and len(allowed + terms["bots"]) < terms["players"]:
        raise invalid("allowed", "with `bots`, these are too few to fill a table; name more")
    return terms


def parse_time(text: str, field: str) -> Timestamp:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        if moment.tzinfo and 2000 <= moment.astimezone(UTC).year < 3000:
            return timestamp(round(moment.timestamp() * 1000))
    except (ValueError, OverflowError):
        pass
    raise invalid(field, "give a time with its zone, such as 2027-03-01T09:00:00Z")


def _roster(names: list[str], accounts: Accounts, *, needs_code: bool) -> list[str]:
    """Spell each name as it was registered, once.

    A name may be unregistered only behind an entry code: otherwise anyone could take it and enter.
    """
    roster: dict[str, str] = {}
    for name in names:
        try:
            name = accounts.registered_name(name, "allowed")
        except RequestError:
            try:
                name = clean_name(name)
            except RuleViolation:
                raise invalid("allowed", f"{name!r} cannot be a player's name") from None
            if not needs_code:
                fix = "they must register first, unless the ladder has invitations or an entry code"
                raise invalid("allowed", f"no player is named {name!r}; {fix}") from None
        roster.setdefault(player_id(name), name)
    return list(roster.values())
