"""The luck in a game's log."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from domain.analysis.chances import evaluator_of, luck_of_draw
from domain.log.chain import Event, fact_of
from domain.log.schema import by_type
from domain.table.state import Table, begin, evolve


def total_luck(events: Sequence[Event]) -> list[float]:
    """Return the winning chance that all of a game's draws gave each seat. Its mean is zero."""
    tables = tables_of(events)
    draws = [luck for _, luck in luck_of_events(tables, events)]
    return sum_by_seat(draws, len(tables[0].seats))


def tables_of(events: Sequence[Event]) -> list[Table]:
    """Return the table after each event."""
    return list(accumulate(events[1:], evolve, initial=begin(events[0])))


def luck_of_events(
    tables: Sequence[Table], events: Sequence[Event]
) -> Iterator[tuple[int, list[float]]]:
    """Yield the seq of each event that drew cards, and each seat's luck in it."""
    game = tables[0].game
    draws, facts = evaluator_of(game).draws, by_type(game.shapes.fact)
    for before, event in zip(tables, events[1:], strict=False):
        if event["type"] in facts:
            left = seats_that_left(before)
            parts = [luck_of_draw(game, draw, left) for draw in draws(before.state, fact_of(event))]
            if parts:
                yield event["seq"], sum_by_seat(parts, len(before.seats))


def seats_that_left(table: Table) -> list[int]:
    return [number for number, seat in enumerate(table.seats) if seat.left_at is not None]


def sum_by_seat(rows: Iterable[Sequence[float]], seats: int) -> list[float]:
    return [*map(sum, zip([0.0] * seats, *rows, strict=True))]
