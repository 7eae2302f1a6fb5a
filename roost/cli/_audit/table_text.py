"""A table at one moment, as text. It is drawn from a game's view, so it suits any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args, get_origin

from domain.log.schema import fields_of
from domain.table.state import Table
from domain.text import escape_controls, join_words


def table_lines(table: Table, open_hands: Sequence[int]) -> Iterator[str]:
    """Describe what is public, and the secrets of the seats in `open_hands`."""
    public = {} if table.state is None else table.game.view(table.state, None)
    shapes = fields_of(table.game.shapes.view)
    by_seat = {name: value for name, value in public.items() if _is_by_seat(shapes[name])}
    yield _status(table)
    for number, seat in enumerate(table.seats):
        own = table.game.view(table.state, number) if public and number in open_hands else {}
        secrets = {name: value for name, value in own.items() if value != public[name]}
        rows = {name: values[number] for name, values in by_seat.items()}
        flags = [name for name, value in rows.items() if value is True]
        flags += ["has left"] * (seat.left_at is not None)
        who = {"open": "open", "reserved": f"reserved for {seat.name}"}.get(seat.kind, seat.name)
        yield ""
        yield escape_controls(f"Seat {number}: {who}{f' ({join_words(flags)})' if flags else ''}")
        yield from _rows({**secrets, **rows})
    if public:
        yield from ("", "The table")
        yield from _rows({name: value for name, value in public.items() if name not in by_seat})


def _is_by_seat(shape: Any) -> bool:
    """In a view, a list that is not of cards is by seat."""
    item = get_args(shape)[0] if get_origin(shape) is list else None
    return item in (int, bool) or get_origin(item) is list


def _status(table: Table) -> str:
    if table.result:
        ranks = ", ".join(map(str, table.result["ranks"]))
        return f"The game is over ({table.result['reason']}). Ranks by seat: {ranks}."
    if table.state is None:
        return "The game has not started."
    awaited = join_words(f"seat {seat}" for seat in table.wait.seats) or "nobody at this moment"
    until = f" until {table.deadline}" if table.deadline else ""
    return f"Turn {table.game.turn(table.state)}. The game awaits {awaited}{until}."


def _rows(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if value is not None and not isinstance(value, bool):
            yield f"  {_SINGULAR.get(name, name).replace('_', ' '):<14}{_shown(value)}"


_SINGULAR = {
    "hand_sizes": "hand size",
    "stash_sizes": "stash size",
    "plates": "plate",
    "sizes": "size",
}


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{role} seat {seat}" for role, seat in value.items())
    return ", ".join(value) or "empty" if isinstance(value, list) else str(value)
