"""A table at one moment, as text. It is drawn from a game's view, so it suits any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args, get_origin

from domain.games.interface import Game
from domain.log.schema import fields_of
from domain.table.state import Table
from domain.table.views import snapshot
from domain.text import escape_controls, join_words


class Part(NamedTuple):
    """What a view says of one seat, or of the table: the flags that are set, and other values."""

    flags: list[str]
    rows: dict[str, str]


def table_lines(table: Table, open_hands: Sequence[int]) -> Iterator[str]:
    """Describe what is public, and the secrets of the seats in `open_hands`."""
    public = snapshot(table, None, table.at)
    seats, shared = parts_of(table.game, public)
    yield _status(table)
    for number, seat in enumerate(table.seats):
        if number in open_hands:
            seats[number] = parts_of(table.game, snapshot(table, number, table.at))[0][number]
        flags, rows = seats[number]
        who = {"open": "open", "reserved": f"reserved for {seat.name}"}.get(seat.kind, seat.name)
        yield ""
        yield escape_controls(f"Seat {number}: {who}{f' ({join_words(flags)})' if flags else ''}")
        yield from _aligned(rows)
    if public["view"]:
        yield from ("", "The table", *_aligned(shared.rows))


def parts_of(game: Game[Any], seen: Mapping[str, Any]) -> tuple[list[Part], Part]:
    """Split a snapshot's view into a part for each seat, and a part for the table.

    The viewer's part also has the fields that a spectator is not given, such as the hand.
    """
    view, you, seats = seen["view"] or {}, seen["you"], len(seen["seats"])
    before_deal = game.setup(seats, seen["options"])
    public, own = game.view(before_deal, None), game.view(before_deal, you)
    secret = [name for name in view if own.get(name) != public.get(name)]
    by_seat = _per_seat_fields(game, view, public, seats)
    parts = []
    for number in range(seats):
        values = {name: view[name] for name in secret if number == you}
        values |= {_singular(name, view[name][number]): view[name][number] for name in by_seat}
        parts.append(_part({**values, "has left": number in seen["left"]}, seats))
    shared = {name: value for name, value in view.items() if name not in (*secret, *by_seat)}
    return parts, _part(shared, seats)


def _per_seat_fields(
    game: Game[Any], view: Mapping[str, Any], before_deal: Mapping[str, Any], seats: int
) -> list[str]:
    """The fields of a view that hold one number, flag or list for each seat.

    A pile of numbered cards may have that length by chance, but not also before the deal.
    """
    shapes = fields_of(game.shapes.view)
    return [
        name
        for name, value in view.items()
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


def _part(values: Mapping[str, Any], seats: int) -> Part:
    rows = {
        name.replace("_", " "): _as_text(value, seats)
        for name, value in values.items()
        if value is not None and not isinstance(value, bool)
    }
    return Part([name for name, value in values.items() if value is True], rows)


def _aligned(rows: Mapping[str, str]) -> Iterator[str]:
    return (escape_controls(f"  {name:<13} {text}") for name, text in rows.items())


def _as_text(value: object, seats: int) -> str:
    """Write a view's value. An object that holds only seat numbers is read as seats by role."""
    if isinstance(value, dict):
        are_seats = all(type(item) is int and 0 <= item < seats for item in value.values())
        prefix = "seat " if are_seats else ""
        return ", ".join(f"{key} {prefix}{_as_text(item, seats)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_as_text(item, seats) for item in value) or "empty"
    return str(value)
