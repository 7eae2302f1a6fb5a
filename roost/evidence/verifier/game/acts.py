"""The events that a log puts in a player's name: joins, leaves, moves and resignations."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from domain.games.interface import Game
from domain.log.chain import Event
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.seat_keys import bound_key

ActKind = Literal["join", "leave", "move", "resignation"]


class Act(NamedTuple):
    """What the log says that a player asked for. `key` is the one bound to their seat, if any."""

    seq: int
    kind: ActKind
    seat: int
    name: str
    step: int
    command: dict[str, Any]
    key: str | None
    default_seat: int | None = None
    """In a join, the seat that the player gets without asking for one."""

    def is_command(self, game: Game[Any], sent: Mapping[str, Any]) -> bool:
        """Say whether `sent` is this act's command, once a move's defaults are written out."""
        defaults = game.move_defaults.get(self.command["type"], {})
        return canonical({**defaults, **sent}) == canonical(self.command)


def acts_in(events: Sequence[Event]) -> list[Act]:
    """Return the acts of a sound log, in order."""
    places, step = events[0]["data"]["seats"], 0
    joins: dict[int, Act] = {}
    acts = []
    for event in events:
        seq, data = event["seq"], event["data"]
        match event["type"]:
            case "awaited":
                step = data["step"]
            case "joined":
                seat, name, entropy = data["seat"], data["name"], data["entropy"]
                default = _default_seat(places, joins, name)
                command = {"type": "join", "entropy": entropy}
                joins[seat] = Act(seq, "join", seat, name, 0, command, bound_key(entropy), default)
                acts.append(joins[seat])
            case "unseated":
                acts.append(_later(joins.pop(data["seat"]), seq, "leave", 0, {"type": "leave"}))
            case "moved" if data["by"] == "player":
                acts.append(_later(joins[data["seat"]], seq, "move", step, data["move"]))
            case "left" if data["reason"] == "resigned":
                join = joins[data["seats"][0]]
                acts.append(_later(join, seq, "resignation", step, {"type": "resign"}))
    return acts


def _later(join: Act, seq: int, kind: ActKind, step: int, command: dict[str, Any]) -> Act:
    return Act(seq, kind, join.seat, join.name, step, command, join.key)


def _default_seat(places: Sequence[Any], taken: Mapping[int, Act], name: str) -> int:
    if (reserved := {"kind": "reserved", "name": name}) in places:
        return places.index(reserved)
    return next(n for n, place in enumerate(places) if place["kind"] == "open" and n not in taken)
