"""What a player or a spectator may see of a table and its events.

A view is built from the fields that are allowed, and not by removing secrets from the state. So a
new secret cannot leak by being forgotten.
"""

from typing import Any, NotRequired, TypedDict

from domain.games.interface import Game, Viewer
from domain.log.chain import Event, fact_of
from domain.log.events import Result
from domain.log.timestamps import Timestamp
from domain.table.state import SeatKind, Status, Table

_PUBLIC = frozenset(
    {"created", "joined", "unseated", "started", "awaited", "moved", "extended", "left", "finished"}
)


class SeatView(TypedDict):
    """A seat. `player` is a person or their own bot; `bot` is the house's."""

    seat: int
    name: str | None
    kind: SeatKind


class Summary(TypedDict):
    """What lists show of a game. `voided` marks a ladder's game whose dispute was upheld."""

    id: str
    game: str
    status: Status
    created_at: Timestamp
    creator: str | None
    commitment: str
    options: dict[str, Any]
    ladder: str | None
    rematch_of: str | None
    seats: list[SeatView]
    result: Result | None
    voided: NotRequired[bool]


class Snapshot(Summary):
    """A game as one viewer may see it. `left` lists the seats that have left it.

    `rules` is the version of the game's rules. `default_move` is what the clock would play for
    you; it is null unless you are awaited.
    """

    rules: int
    seq: int
    hash: str
    step: int
    turn: int
    now: Timestamp
    you: int | None
    awaiting: list[int]
    left: list[int]
    deadline: Timestamp | None
    legal: list[dict[str, Any]]
    default_move: dict[str, Any] | None
    view: dict[str, Any] | None


def summary(table: Table) -> Summary:
    """Return what lists show of a game. It has no secrets."""
    created = table.created
    return {
        "id": created["id"],
        "game": created["game"],
        "status": table.status,
        "created_at": table.created_at,
        "creator": created["creator"],
        "commitment": created["commitment"],
        "options": {**created["options"]},
        "ladder": created["ladder"],
        "rematch_of": created["rematch_of"],
        "seats": [{"seat": n, "name": s.name, "kind": s.kind} for n, s in enumerate(table.seats)],
        "result": table.result,
    }


def snapshot(table: Table, viewer: Viewer, now: Timestamp) -> Snapshot:
    """Return the game as one viewer may see it."""
    game, state = table.game, table.state
    legal, default_move = [], None
    if viewer is not None and viewer in table.wait.seats:
        legal = [{**move} for move in game.legal_moves(state, viewer)]
        default_move = {**game.default_move(state, viewer)}
    return {
        **summary(table),
        "rules": game.version,
        "seq": table.seq,
        "hash": table.hash,
        "step": table.wait.step,
        "turn": 0 if state is None else game.turn(state),
        "now": max(now, table.at),
        "you": viewer,
        "awaiting": [*table.wait.seats],
        "left": [n for n, seat in enumerate(table.seats) if seat.left_at is not None],
        "deadline": table.deadline,
        "legal": legal,
        "default_move": default_move,
        "view": None if state is None else {**game.view(state, viewer)},
    }


def redact_event(game: Game[Any], event: Event, viewer: Viewer) -> Event:
    """Return an event with null in place of what the viewer may not see.

    Only the table's own events are public. The game must handle every other type.
    """
    if event["type"] in _PUBLIC:
        return event
    data = dict(game.redact(fact_of(event), viewer))
    del data["type"]
    return {**event, "data": data}
