"""The shapes that depend on the game, put together for every registered one."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.log.events import TableFact, TableOptions
from domain.log.schema import Between, alternatives, by_type, fields_of
from domain.table.views import Snapshot
from service.api.schemas import title_of
from service.signing import Receipt

Count = Annotated[int, Between(0, 2**53 - 1)]
Positive = Annotated[int, Between(1, 2**53 - 1)]

# The type checker cannot follow types that are made at run time.
_typed_dict: Any = TypedDict
_list: Any = list
_literal: Any = Literal
_optional: Any = NotRequired


class Guards(TypedDict, total=False):
    """Either refuses a command as `stale` if the game has moved on. Clients should send `step`."""

    step: Count
    expected_seq: Count


class Resign(TypedDict):
    """Leave a running game. It is always allowed, and never listed in `legal`."""

    type: Literal["resign"]


def compose(name: str, *bases: Any, doc: str = "", without: str = "", **changed: Any) -> Any:
    """A TypedDict with the fields of `bases`, some `changed` or added."""
    members = {
        field: hint if field in base.__required_keys__ else _optional[hint]
        for base in bases
        for field, hint in fields_of(base).items()
        if field != without
    }
    shape = _typed_dict(name, members | changed)
    shape.__doc__ = doc or (bases[0].__doc__ if bases else None)
    return shape


def any_of(shapes: Any) -> Any:
    return reduce(or_, dict.fromkeys(shapes))


def list_of(shape: Any) -> Any:
    return _list[shape]


def _event(fact: Any, **changed: Any) -> Any:
    title, kind = title_of(fact), fields_of(fact)["type"]
    data = compose(f"{title}Data", fact, without="type", **changed)
    return compose(f"{title}Event", Event, doc=fact.__doc__, type=kind, data=data)


def _prefix(game: Game[Any]) -> str:
    return game.name.title().replace("-", "")


def _snapshot(game: Game[Any], name: str, doc: str, **added: Any) -> Any:
    return compose(
        f"{_prefix(game)}{name}",
        Snapshot,
        doc=doc,
        game=_literal[game.name],
        options=OPTIONS[game.name],
        legal=list_of(game.shapes.move),
        view=game.shapes.view | None,
        invite=_optional[str],
        **added,
    )


def _snapshots(name: str, doc: str = "", **added: Any) -> Any:
    return any_of(_snapshot(game, name, doc, **added) for game in GAMES.values())


_RESIGN = compose("ResignCommand", Resign, Guards)

OPTIONS = {
    name: compose(f"{_prefix(game)}TableOptions", game.shapes.options, TableOptions)
    for name, game in GAMES.items()
}
COMMANDS = {
    name: {
        kind: compose(f"{title_of(move)}Command", move, Guards)
        for kind, move in by_type(game.shapes.move).items()
    }
    | {"resign": _RESIGN}
    for name, game in GAMES.items()
}

_ANY_MOVE = any_of(game.shapes.move for game in GAMES.values())
_FACTS = [TableFact, *(game.shapes.fact for game in GAMES.values())]

AnyOptions = any_of(OPTIONS.values())
AnyCommand = any_of(shape for shapes in COMMANDS.values() for shape in shapes.values())
AnyEvent = any_of(
    _event(fact, **({"move": _ANY_MOVE} if "move" in fields_of(fact) else {}))
    for union in _FACTS
    for fact in alternatives(union)
)
AnySnapshot = _snapshots("Snapshot")
AnyJoinAnswer = _snapshots("JoinAnswer", "A snapshot, with a receipt.", receipt=Receipt)
AnyCommandAnswer = _snapshots(
    "CommandAnswer",
    "The snapshot just after a command, with the events that it caused and a receipt.",
    events=list_of(AnyEvent),
    receipt=Receipt,
)
