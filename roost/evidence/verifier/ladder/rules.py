"""Check an untrusted ladder's records, and its games against them. See docs/ladder-evidence.md."""

from collections.abc import Iterator, Sequence
from typing import Any

from domain.games.registry import GAMES
from domain.ladders.figures import seat_figures
from domain.ladders.outcomes import ending_record
from domain.ladders.records import Forfeited, Paired, Rated, Record, Voided
from domain.ladders.state import Ladder
from domain.ladders.tables import join_deadline, table_options
from domain.ladders.terms import Terms
from domain.log.chain import Event
from domain.log.events import Place
from domain.log.schema import by_type, validation_error
from domain.log.timestamps import is_timestamp
from domain.table.creation import resolve_options
from domain.table.state import Table, begin, fold

VOIDED_BY_DECISION = ("dispute_upheld", "discarded")
"""The reasons for voiding a game that do not follow from its own log."""


def shape_error(served: Any, seq: int) -> str | None:
    """Say why a value is not the record of this seq, as `/events` serves it."""
    if not isinstance(served, dict) or not isinstance(served.get("type"), str):
        return "it is not a record"
    if type(served.get("seq")) is not int or served["seq"] != seq:
        return f"its seq is {served.get('seq')!r}: records were dropped, repeated or swapped"
    if not (isinstance(served.get("at"), str) and is_timestamp(served["at"])):
        return "its `at` is not a time"
    if (served["type"] == "opened") != (seq == 1):
        return "a log has one `opened` record, which is its first"
    if not (shape := by_type(Record).get(served["type"])):
        return f"a ladder has no record called {served['type']!r}"
    record = {name: value for name, value in served.items() if name not in ("seq", "at")}
    if reason := validation_error(record, shape, "record"):
        return reason
    return (
        f"there is no game {record['game']!r}" if seq == 1 and record["game"] not in GAMES else None
    )


def record_error(ladder: Ladder, record: Record) -> str | None:
    """Say why an honest server would not append this record to this ladder."""
    match record["type"]:
        case "paired" | "forfeited":
            return _pairing_error(ladder, record)
        case "rated" | "voided":
            return _ending_error(ladder, record)
        case "ended" if ladder.playing:
            return f"the ladder ends, though game {next(iter(ladder.playing))} is not accounted for"
        case "changed" if ladder.games:
            seconds = ladder.terms["move_seconds"]
            if record["terms"].get("move_seconds", seconds) != seconds:
                return "the clock changes after the first game"
    return None


def game_errors(
    events: Sequence[Event],
    terms: Terms,
    places: Sequence[Place],
    joining: Sequence[str],
    ending: Rated | Voided | None,
) -> Iterator[str]:
    """Compare a sound, finished log with what its ladder arranged, and with what it recorded."""
    table = fold(events)
    created, game = table.created, table.game
    expected = {
        "game": terms["game"],
        "ladder": terms["id"],
        "seats": list(places),
        "creator": None,
        "rematch_of": None,
    }
    if wrong := list(_differences("its", expected, dict(created))):
        yield from wrong
        return
    options = resolve_options(game, table_options(game, terms), len(places))
    yield from _differences("its option", options, table.options)
    yield from _seating_errors(events, table, joining)
    if ending:
        yield from _result_errors(events, table, ending)


def _pairing_error(ladder: Ladder, record: Paired | Forfeited) -> str | None:
    seats, terms = record["seats"], ladder.terms
    table, entered = record.get("fixture", seats), {entrant.name for entrant in ladder.entered()}
    if record["game"] in ladder.games:
        return "it is paired twice"
    if ladder.status != "running" or len(ladder.results) + len(ladder.playing) >= terms["games"]:
        unsettled = f"; game {next(iter(ladder.playing))} is not rated" if ladder.playing else ""
        return f"it is paired though the ladder has no game left to play{unsettled}"
    if not len(set(table)) == len(table) == terms["players"]:
        return f"its table is not one of {terms['players']} different entrants"
    if "fixture" in record and not (ladder.roster and set(table) <= set(ladder.roster)):
        return "only a round robin's table can have absent entrants"
    if seats != [name for name in table if name in entered]:
        return "its seats are not those of its table's entrants who were entered"
    if record["type"] == "forfeited" and len(seats) > 1:
        return "it is forfeited, though enough entrants were there to play"
    return None


def _ending_error(ladder: Ladder, record: Rated | Voided) -> str | None:
    game_id = record["game"]
    if game_id not in ladder.games:
        return "it has a result, but was never paired"
    is_dispute = record.get("reason") == "dispute_upheld"
    if game_id not in ladder.playing and not (is_dispute and game_id in ladder.results):
        return "it is accounted for twice"
    if "hash" not in record and ladder.games[game_id].joining:
        return "its record does not name its hash"
    seats = len(ladder.games[game_id].seated_rows)
    lists: list[Any] = [record.get("ranks"), record.get("figures")]
    if any(each is not None and len(each) != seats for each in lists):
        return f"its record is not for {seats} seats"
    upheld = (r["game"] for r, _ in ladder.rulings.values() if r["status"] == "upheld")
    if is_dispute and "hash" in record and game_id not in upheld:
        return "it is voided for a dispute, but no ruling upholds one"
    return None


def _seating_errors(events: Sequence[Event], table: Table, joining: Sequence[str]) -> Iterator[str]:
    """Entropy that the operator added for a seat would let it pick the deal."""
    if any(event["type"] == "unseated" for event in events):
        yield "a seat was given back, which a ladder does not allow"
    for seat in table.seats:
        if seat.kind == "player" and (seat.entropy is not None) != (seat.name in joining):
            if seat.name in joining:
                yield f"{seat.name} entered to join each game, but was seated with no entropy"
            else:
                yield f"{seat.name} entered to be seated, but the seat has entropy"
        elif seat.kind == "reserved" and seat.name not in joining:
            yield f"{seat.name} entered to be seated, but was not"
    if table.result and table.result["reason"] == "cancelled":
        deadline = join_deadline(begin(events[0]))
        if deadline and table.at < deadline:
            yield f"it was cancelled at {table.at}, though entrants could join until {deadline}"


def _result_errors(events: Sequence[Event], table: Table, ending: Rated | Voided) -> Iterator[str]:
    if ending.get("reason") in VOIDED_BY_DECISION:
        if ending.get("hash", table.hash) not in (event["hash"] for event in events):
            yield "the hash in its record is not in its log: the game was replaced"
    elif ending.get("hash", table.hash) != table.hash:
        yield "the hash in its record is not its last: the game was replaced"
    elif table.result:
        faults = [seat["faults"] for seat in ending.get("figures", [])] or [0] * len(table.seats)
        due: dict[str, Any] = dict(ending_record(table, table.result, seat_figures(events, faults)))
        for optional in {"figures", "hash"} - ending.keys():  # release 1.0 wrote neither
            del due[optional]
        yield from _differences("its record's", {"unplayed": None, **due}, dict(ending))


def _differences(whose: str, expected: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
    for name, value in expected.items():
        if found.get(name) != value:
            yield f"expected {whose} {name} to be {value!r}, found {found.get(name)!r}"
