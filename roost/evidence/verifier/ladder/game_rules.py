"""Compares a game with what its ladder arranged and recorded: rule 6 of docs/spec/ladder-log.md."""

from collections.abc import Iterator, Sequence
from typing import Any

from domain.ladders.figures import seat_figures
from domain.ladders.outcomes import VOIDED_BY_DECISION, ending_record
from domain.ladders.records import Rated, Voided
from domain.ladders.tables import join_deadline, table_options
from domain.ladders.terms import Terms
from domain.log.chain import Event
from domain.log.events import Place
from domain.table.creation import resolve_options
from domain.table.state import Table, begin


def game_errors(
    events: Sequence[Event],
    table: Table,
    terms: Terms,
    places: Sequence[Place],
    joining: Sequence[str],
    endings: Sequence[Rated | Voided],
) -> Iterator[str]:
    """Compare a sound, finished log with what its ladder arranged, and with what it recorded."""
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
    for ending in endings:
        yield from _result_errors(events, table, ending, terms["hosted"])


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


def _result_errors(
    events: Sequence[Event], table: Table, ending: Rated | Voided, hosted: bool
) -> Iterator[str]:
    if ending.get("reason") in VOIDED_BY_DECISION:
        if ending.get("hash", table.hash) not in (event["hash"] for event in events):
            yield "the hash in its record is not in its log: the game was replaced"
    elif ending.get("hash", table.hash) != table.hash:
        yield "the hash in its record is not its last: the game was replaced"
    elif table.result:
        faults = [seat["faults"] for seat in ending.get("figures", [])] or [0] * len(table.seats)
        figures = seat_figures(events, faults)
        due: dict[str, Any] = dict(ending_record(table, table.result, figures, hosted=hosted))
        if not {"figures", "hash"} & ending.keys():  # release 1.0 wrote neither
            del due["figures"], due["hash"]
        yield from _differences("its record's", {"unplayed": None, **due}, dict(ending))


def _differences(whose: str, expected: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
    for name, value in expected.items():
        if found.get(name) != value:
            yield f"expected {whose} {name} to be {value!r}, found {found.get(name)!r}"
