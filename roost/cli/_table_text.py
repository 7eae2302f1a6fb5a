"""A table at one moment, as text. It is drawn from a game's view, so it suits any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args, get_origin

from domain.log.schema import fields_of
from domain.table.state import Table
from domain.text import escape_controls, join_words


def table_lines(table: Table, open_hands: Sequence[int]) -> Iterator[str]:
    """Describe what is public, and the secrets of the seats in `open_hands`."""
    public = {} if table.state is None else table.game.view(table.state, None)
    by_seat = {name: public[name] for name in _per_seat_fields(table, public)}
    yield _status(table)
    for number, seat in enumerate(table.seats):
        own = table.game.view(table.state, number) if public and number in open_hands else {}
        secrets = {name: value for name, value in own.items() if value != public.get(name)}
        rows = {_singular(name, each[number]): each[number] for name, each in by_seat.items()}
        flags = [name for name, value in rows.items() if value is True]
        flags += ["has left"] * (seat.left_at is not None)
        who = {"open": "open", "reserved": f"reserved for {seat.name}"}.get(seat.kind, seat.name)
        yield ""
        yield escape_controls(f"Seat {number}: {who}{f' ({join_words(flags)})' if flags else ''}")
        yield from _rows({**secrets, **rows}, len(table.seats))
    if public:
        yield from ("", "The table")
        shared = {name: value for name, value in public.items() if name not in by_seat}
        yield from _rows(shared, len(table.seats))


def _per_seat_fields(table: Table, public: Mapping[str, Any]) -> list[str]:
    """The fields of a view that hold one number, flag or list for each seat.

    A pile of numbered cards may have that length by chance, but not also before the deal.
    """
    game, seats = table.game, len(table.seats)
    shapes = fields_of(game.shapes.view)
    before_deal = game.view(game.setup(seats, table.options), None)
    return [
        name
        for name, value in public.items()
        if _may_be_per_seat(shapes[name]) and len(value) == len(before_deal.get(name, ())) == seats
    ]


def _may_be_per_seat(shape: Any) -> bool:
    item = get_args(shape)[0] if get_origin(shape) is list else None
    return item in (int, bool) or get_origin(item) is list


def _singular(name: str, value: object) -> str:
    """The label for one seat's part of a per-seat field: one of the sizes, or one of the lists."""
    return name.removesuffix("s") if name.endswith("sizes") or isinstance(value, list) else name


def _status(table: Table) -> str:
    if table.result:
        ranks = ", ".join(map(str, table.result["ranks"]))
        return f"The game is over ({table.result['reason']}). Ranks by seat: {ranks}."
    if table.state is None:
        return "The game has not started."
    awaited = join_words(f"seat {seat}" for seat in table.wait.seats) or "nobody at this moment"
    until = f" until {table.deadline}" if table.deadline else ""
    return f"Turn {table.game.turn(table.state)}. The game awaits {awaited}{until}."


def _rows(values: Mapping[str, Any], seats: int) -> Iterator[str]:
    for name, value in values.items():
        if value is not None and not isinstance(value, bool):
            yield escape_controls(f"  {name.replace('_', ' '):<13} {_as_text(value, seats)}")


def _as_text(value: object, seats: int) -> str:
    """Write a view's value. An object that holds only seat numbers is read as seats by role."""
    if isinstance(value, dict):
        are_seats = all(type(item) is int and 0 <= item < seats for item in value.values())
        prefix = "seat " if are_seats else ""
        return ", ".join(f"{key} {prefix}{_as_text(item, seats)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_as_text(item, seats) for item in value) or "empty"
    return str(value)
