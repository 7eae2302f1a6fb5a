"""What a ladder does by itself as time passes: it starts, pairs games at its pace, and ends."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from domain.games.registry import GAMES
from domain.ladders import fixtures
from domain.ladders.fixtures import Fixture
from domain.ladders.pairing import Shuffler, next_table
from domain.ladders.records import Forfeited, Paired, Record
from domain.ladders.state import Ladder
from domain.log.timestamps import Timestamp, add_millis

PATIENCE_MS = 3000
"""How long a ladder stands still before its free players stop waiting for busy opponents."""


class Allowance(NamedTuple):
    """How many more games with a house bot may start before the count `renews_at`."""

    games: int
    renews_at: Timestamp


def next_records(
    ladder: Ladder,
    now: Timestamp,
    random: Shuffler,
    new_id: Callable[[], str],
    most: int,
    allowance: Allowance | None = None,
) -> list[Record]:
    """Return up to `most` records for what is due now. `ladder` is not changed."""
    if record := milestone(ladder, now):
        return [record]
    draft, records = ladder.draft(), list[Record]()
    impatient = now >= add_millis(ladder.changed_at, PATIENCE_MS)
    while len(records) < most and (
        record := next_game(draft, now, random, impatient, new_id, allowance)
    ):
        if allowance and has_house_bot(ladder, record):
            allowance = allowance._replace(games=allowance.games - 1)
        records.append(record)
        draft.apply(record, now)
    return records


def next_game(
    ladder: Ladder,
    now: Timestamp,
    random: Shuffler,
    impatient: bool,
    new_id: Callable[[], str],
    allowance: Allowance | None,
    keeps_places: bool = True,
) -> Record | None:
    """Return the record that pairs or forfeits one more game, or that rests the house bots."""
    if not (fixture := _next_fixture(ladder, now, random, impatient, keeps_places)):
        return None
    record = _settle(ladder, fixture, new_id())
    if allowance and allowance.games <= 0 and has_house_bot(ladder, record):
        return {"type": "rested", "until": allowance.renews_at}
    return record


def next_look(ladder: Ladder, now: Timestamp, random: Shuffler) -> Timestamp | None:
    """Return when something could next be due if nothing else happens; None for never."""
    if ladder.status != "running":
        return None
    if milestone(ladder, now) or _next_fixture(ladder, now, random, impatient=False):
        return now
    if _next_fixture(ladder, now, random, impatient=True):
        return add_millis(ladder.changed_at, PATIENCE_MS)
    return min((at for at in turning_times(ladder) if at > now), default=None)


def turning_times(ladder: Ladder) -> list[Timestamp]:
    """Return the times at which what is due may change, though the log does not."""
    terms = ladder.terms
    times = [terms["starts_at"], terms["ends_at"], ladder.next_game_at, ladder.bots_rest_until]
    return [at for at in (*times, *fixtures.grace_periods(ladder).values()) if at]


def has_house_bot(ladder: Ladder, record: Record) -> bool:
    """Say whether a record starts a game in which a house bot plays."""
    return record["type"] == "paired" and any(
        ladder.entrants[name].kind == "bot" for name in record["seats"]
    )


def milestone(ladder: Ladder, now: Timestamp) -> Record | None:
    """Return the record that starts or ends the ladder, if one is due."""
    terms = ladder.terms
    if ladder.status != "running":
        return None
    if _has_no_more_games(ladder, now):
        return None if ladder.playing else {"type": "ended"}
    if ladder.has_started or terms["paused"]:
        return None
    if terms["schedule"] == "round_robin":
        return fixtures.start_record(ladder, now)
    return {"type": "started"} if now >= (terms["starts_at"] or "") else None


def _has_no_more_games(ladder: Ladder, now: Timestamp) -> bool:
    ends_at = ladder.terms["ends_at"]
    if (ends_at and now >= ends_at) or ladder.games_played >= ladder.terms["games"]:
        return True
    return bool(ladder.roster) and not any(fixtures.remaining_tables(ladder))


def _next_fixture(
    ladder: Ladder, now: Timestamp, random: Shuffler, impatient: bool, keeps_places: bool = True
) -> Fixture | None:
    terms = ladder.terms
    if ladder.status != "running" or terms["paused"] or not ladder.has_started:
        return None
    if (terms["ends_at"] and now >= terms["ends_at"]) or now < (ladder.next_game_at or ""):
        return None
    with_bots = now >= (ladder.bots_rest_until or "")
    if ladder.roster:
        return fixtures.next_fixture(ladder, now, with_bots=with_bots)
    choose = partial(next_table, ladder, random, with_bots=with_bots, keeps_places=keeps_places)
    seats = choose() or (impatient and choose(impatient=True))
    return Fixture(tuple(seats), tuple(seats)) if seats else None


def _settle(ladder: Ladder, fixture: Fixture, game_id: str) -> Paired | Forfeited:
    seats, table = list(fixture.present), list(fixture.table)
    if seats == table:
        return {"type": "paired", "game": game_id, "seats": seats}
    if len(seats) > 1 and len(seats) in GAMES[ladder.terms["game"]].seats:
        return {"type": "paired", "game": game_id, "seats": seats, "fixture": table}
    return {"type": "forfeited", "game": game_id, "seats": seats, "fixture": table}
