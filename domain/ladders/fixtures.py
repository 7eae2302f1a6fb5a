"""A round robin on a ladder: when it starts, and which table is played or forfeited next."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from domain.ladders.entries import Entrant
from domain.ladders.records import Started
from domain.ladders.round_robin import RoundRobin
from domain.ladders.state import Ladder
from domain.log.timestamps import Timestamp, add_millis

Seating = tuple[str, ...]


class Fixture(NamedTuple):
    """A table of the schedule, and those of its entrants who are present."""

    table: Seating
    present: Seating


def start_record(ladder: Ladder, now: Timestamp) -> Started | None:
    """Start the round robin if all on its roster have entered, or if `starts_at` has come.

    With no `allowed`, the roster is those who have entered by then. `games` is rounded up to whole
    cycles of the schedule, since only those are balanced.
    """
    terms, allowed = ladder.terms, ladder.terms["allowed"]
    entered = [entrant.name for entrant in ladder.entered()]
    removed = {name for name, entrant in ladder.entrants.items() if entrant.status == "removed"}
    roster = sorted({*entered, *(allowed or [])} - removed)
    is_complete = allowed is not None and len(roster) == len(entered)
    is_time = terms["starts_at"] is not None and now >= terms["starts_at"]
    if len(roster) < terms["players"] or not (is_complete or is_time):
        return None
    cycle = RoundRobin(roster, terms["players"]).cycle_games
    return {"type": "started", "roster": roster, "games": -(-terms["games"] // cycle) * cycle}


def remaining_tables(ladder: Ladder) -> Iterator[Seating]:
    """Yield the tables that are still to be played, in order. A voided game's is among them."""
    schedule = _schedule(ladder.roster, ladder.terms["players"], ladder.terms["games"])
    return (table for table, earlier in schedule if ladder.fixtures.get(table, 0) <= earlier)


def next_fixture(ladder: Ladder, now: Timestamp, *, with_bots: bool) -> Fixture | None:
    """Choose the first remaining table that can be settled now.

    Tables with an absent entrant come after all the others. So nobody waits for the absent, and
    one who comes late forfeits as little as possible.
    """
    present = {entrant.name for entrant in ladder.entered()}
    unavailable = ladder.busy() | (set() if with_bots else set(ladder.terms["bots"]))
    incomplete, any_complete = [], False
    for table in remaining_tables(ladder):
        if not present.issuperset(table):
            incomplete.append(table)
        elif unavailable.isdisjoint(table):
            return Fixture(table, table)
        else:
            any_complete = True
    if any_complete:
        return None
    awaited = {name for name, until in grace_periods(ladder).items() if now < until}
    for table in incomplete:
        here = tuple(name for name in table if name in present)
        if awaited.isdisjoint(table) and (len(here) < 2 or unavailable.isdisjoint(here)):
            return Fixture(table, here)
    return None


def grace_periods(ladder: Ladder) -> dict[str, Timestamp]:
    """Return when the grace period ends, for each absent entrant who could still come."""

    def end_for(entrant: Entrant) -> Timestamp:
        since = max(entrant.absent_since, ladder.started_at or "", ladder.resumed_at)
        return add_millis(since, ladder.terms["grace_seconds"] * 1000)

    entrants = (ladder.entrants[name] for name in ladder.roster)
    return {each.name: end_for(each) for each in entrants if each.status in ("left", "benched")}


@lru_cache(maxsize=16)
def _schedule(roster: Seating, seats: int, games: int) -> list[tuple[Seating, int]]:
    """List every game's table, with the number of times that the same table came before."""
    round_robin, seen, schedule = RoundRobin(roster, seats), Counter[Seating](), []
    for number in range(games):
        table = tuple(round_robin.seating(number))
        schedule.append((table, seen[table]))
        seen[table] += 1
    return schedule
