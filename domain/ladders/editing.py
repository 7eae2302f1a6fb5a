"""The rules for a ladder's terms, and for changing them. The verifier runs them too."""

from typing import Annotated, Any, TypedDict, cast

from domain.bots import require_house_bot
from domain.errors import RuleViolation, invalid
from domain.games.registry import GAMES
from domain.ladders.entering import MOST_ENTRANTS
from domain.ladders.records import Record, TermChanges
from domain.ladders.state import Ladder
from domain.ladders.terms import UNLIMITED_GAMES, Terms
from domain.log.events import MoveSeconds
from domain.log.schema import Between, Name
from domain.names import player_id

_LEAST_HOSTED_SECONDS = 3
"""The runner needs time to stop a bot that hangs, and to move for it."""


class BoundedTerms(TypedDict, total=False):
    """The terms that have limits of their own."""

    games: Annotated[int, Between(1, 10_000)]
    move_seconds: MoveSeconds
    concurrency: Annotated[int, Between(1, 32)]
    allowed: Annotated[list[Name], Between(0, MOST_ENTRANTS)] | None
    games_per_hour: Annotated[int, Between(1, 100_000)] | None
    grace_seconds: Annotated[int, Between(0, 7 * 24 * 3600)]


def records_for_terms(ladder: Ladder, terms: Terms, *, is_new_code: bool) -> list[Record]:
    """Return the records that change a ladder's terms, and remove those dropped from its roster."""
    check_terms(terms)
    old: dict[str, Any] = dict(ladder.terms)
    changes = {name: value for name, value in terms.items() if value != old[name]}
    if is_new_code:
        changes["needs_code"] = True
    if not changes:
        return []
    if ladder.status != "running":
        raise RuleViolation("not_running", f"this ladder has {ladder.status}, so it cannot change")
    _check_fair(ladder, changes)
    if len({*ladder.entrants, *terms["bots"]}) > MOST_ENTRANTS:
        raise invalid("bots", f"this ladder has {MOST_ENTRANTS} entrants already")
    changed: Record = {"type": "changed", "terms": cast(TermChanges, changes)}
    return [changed, *_roster_records(ladder, terms)]


def check_terms(terms: Terms) -> None:
    """Refuse terms that do not go together."""
    game = GAMES[terms["game"]]
    if terms["players"] not in game.seats:
        raise invalid("players", f"{game.title} is for {game.seats[0]} to {game.seats[-1]} players")
    if terms["unlimited"] != (terms["games"] == UNLIMITED_GAMES):
        raise invalid("unlimited", "give either this or `games`, not both")
    bots, allowed = terms["bots"], terms["allowed"]
    for bot in bots:
        require_house_bot(game, bot, "bots")
        if player_id(bot) in map(player_id, allowed or []):  # listed before it was a bot's name
            raise invalid("bots", f"`allowed` has the name {bot!r}; take it off that list first")
    if len(set(bots)) < len(bots):
        raise invalid("bots", "no entrant meets itself, so name each house bot once")
    if terms["starts_at"] and terms["ends_at"] and terms["ends_at"] <= terms["starts_at"]:
        raise invalid("ends_at", "it must be later than `starts_at`")
    if terms["invitations"] and (allowed is None or not terms["needs_code"]):
        raise invalid("allowed", "invitations need a roster")
    if terms["hide_names"] and not terms["hosted"]:
        raise invalid("hide_names", "only a hosted ladder can keep names from its bots")
    if terms["hosted"] and terms["move_seconds"] < _LEAST_HOSTED_SECONDS:
        raise invalid("move_seconds", f"a hosted ladder needs at least {_LEAST_HOSTED_SECONDS}")
    if terms["schedule"] == "round_robin":
        if terms["unlimited"]:
            raise invalid("unlimited", "a round robin plays a fixed number of games")
        if allowed is None and terms["starts_at"] is None:
            raise invalid("allowed", "a round robin needs this roster or a `starts_at`, to start")
        if len(allowed or []) + len(bots) > MOST_ENTRANTS:
            raise invalid("allowed", f"with `bots`, a roster has at most {MOST_ENTRANTS} names")


def _check_fair(ladder: Ladder, changes: dict[str, Any]) -> None:
    """Refuse a change under which the games so far and those to come could not be compared."""
    fixed: dict[str, str] = {}
    if ladder.has_had_games:
        fixed["move_seconds"] = "all a ladder's games have the same clock, and it has had games"
    if ladder.has_had_games or ladder.started_at:
        fixed["starts_at"] = "the ladder has started; pause it instead"
    if ladder.roster:
        why = "the round robin has started, so its schedule is fixed; you can remove an entrant"
        fixed |= dict.fromkeys(("allowed", "bots", "games"), why)
    for field in changes:
        if field in fixed:
            raise invalid(field, fixed[field])
    least = ladder.games_played + len(ladder.playing)
    if changes.get("games", least) < least:
        raise invalid("games", f"{least} are rated or under way, so give at least that")


def _roster_records(ladder: Ladder, terms: Terms) -> list[Record]:
    """Remove the entrants whom the new terms drop, and let back a removed one whom they add."""

    def players_in(allowed: list[str] | None) -> set[str]:
        return set(map(player_id, allowed or []))

    listed, records = players_in(terms["allowed"]), list[Record]()
    added = listed - players_in(ladder.terms["allowed"])
    for name, entrant in ladder.entrants.items():
        if entrant.kind == "bot":
            may_play = name in terms["bots"]
        else:
            may_play = terms["allowed"] is None or player_id(name) in listed
        if not may_play and entrant.status != "removed":
            records.append({"type": "withdrew", "name": name, "reason": "removed"})
        elif entrant.status == "removed" and player_id(name) in added:
            records.append({"type": "withdrew", "name": name, "reason": "left"})
    return records
