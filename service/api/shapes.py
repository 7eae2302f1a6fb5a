"""The API's types that depend on the game, built for every registered game and version."""

from collections.abc import Container
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from domain.games.interface import Game
from domain.games.registry import GAMES, VERSIONS
from domain.log.chain import Event
from domain.log.events import Moved, TableFact, TableOptions
from domain.log.schema import Between, alternatives, by_type, fields_of
from domain.table.views import Snapshot
from roost.evidence.protocol.signatures import Receipt
from service.api.schemas import title_of

Count = Annotated[int, Between(0, 2**53 - 1)]
Positive = Annotated[int, Between(1, 2**53 - 1)]

# The type checker cannot follow types that are made at run time.
_typed_dict: Any = TypedDict
_list: Any = list
_literal: Any = Literal
_optional: Any = NotRequired


class SeenHash(TypedDict):
    """An event that you have seen."""

    seq: Positive
    hash: Annotated[str, Between(64, 64)]


class Signed(TypedDict, total=False):
    """Your signature, for a seat that has a key. docs/spec/evidence.md gives the signed bytes.

    Without the seat's key, put that key in `replaces`. The command is then not proved yours.
    """

    seen: SeenHash
    key: Annotated[str, Between(64, 64)] | None
    replaces: Annotated[str, Between(64, 64)] | None
    signature: Annotated[str, Between(128, 128)] | None


class Guards(TypedDict, total=False):
    """If either is out of date, the command is refused as `stale`. Clients should send `step`."""

    step: Count
    expected_seq: Count


class Resign(TypedDict):
    """Leave a running game. It is always allowed, and never listed in `legal`."""

    type: Literal["resign"]


def compose(
    name: str, *bases: Any, doc: str = "", without: Container[str] = (), **changed: Any
) -> Any:
    """Make a TypedDict with the fields of `bases`, where `changed` replaces or adds some."""
    members = {
        field: hint if field in base.__required_keys__ else _optional[hint]
        for base in bases
        for field, hint in fields_of(base).items()
        if field not in without
    }
    shape = _typed_dict(name, members | changed)
    shape.__doc__ = doc or (bases[0].__doc__ if bases else None)
    return shape


def any_of(shapes: Any) -> Any:
    """Make the union of some types."""
    return reduce(or_, dict.fromkeys(shapes))


def list_of(shape: Any) -> Any:
    return _list[shape]


def _event(fact: Any, **changed: Any) -> Any:
    title, kind = title_of(fact), fields_of(fact)["type"]
    data = compose(f"{title}Data", fact, without=["type"], **changed)
    return compose(f"{title}Event", Event, doc=fact.__doc__, type=kind, data=data)


def _prefix(game: Game[Any]) -> str:
    """Start of a game's OpenAPI component names. They stay the same when newer rules come."""
    return game.name.title().replace("-", "") + (f"V{game.version}" if game.version > 1 else "")


@cache
def _options(name: str, version: int) -> Any:
    game = VERSIONS[name, version]
    return compose(f"{_prefix(game)}TableOptions", game.shapes.options, TableOptions)


@cache
def _commands(moves: Any) -> dict[str, Any]:
    return {kind: _command(move) for kind, move in by_type(moves).items()} | {"resign": _RESIGN}


@cache
def _command(move: Any) -> Any:
    return compose(f"{title_of(move)}Command", move, Guards, signed=_optional[Signed])


def commands_of(game: Game[Any]) -> dict[str, Any]:
    """Return the shape of each command that this version of a game takes, by its type."""
    return _commands(game.shapes.move)


def _snapshot(game: Game[Any], name: str, doc: str, **added: Any) -> Any:
    # A legal move has the type of its command, so that a typed client can send it back as it is.
    move = any_of(map(_command, alternatives(game.shapes.move)))
    # Snapshots of one game are told apart by `rules`, once it has several versions.
    if sum(rules.name == game.name for rules in VERSIONS.values()) > 1:
        added["rules"] = _literal[game.version]
    return compose(
        f"{_prefix(game)}{name}",
        Snapshot,
        doc=doc,
        game=_literal[game.name],
        options=_options(game.name, game.version),
        legal=list_of(move),
        default_move=move | None,
        view=game.shapes.view | None,
        seat_key=_optional[str | None],
        join_by=_optional[str],
        invite=_optional[str],
        declined_by=_optional[int],
        **added,
    )


def _snapshots(name: str, doc: str = "", **added: Any) -> Any:
    return any_of(_snapshot(game, name, doc, **added) for game in VERSIONS.values())


_RESIGN = compose("ResignCommand", Resign, Guards, signed=_optional[Signed])

OPTIONS = {name: _options(name, game.version) for name, game in GAMES.items()}
"""The options that a new table takes, by game."""

_ALL_RULES = VERSIONS.values()
_ANY_FACT = any_of(
    fact
    for union in (TableFact, *(game.shapes.fact for game in _ALL_RULES))
    for fact in alternatives(union)
)

AnyMove = any_of(game.shapes.move for game in _ALL_RULES)
AnyOptions = any_of(OPTIONS.values())
AnyCommand = any_of(shape for game in _ALL_RULES for shape in commands_of(game).values())
AnyEvent = any_of(
    _event(fact, move=AnyMove) if fact is Moved else _event(fact)
    for fact in alternatives(_ANY_FACT)
)
RECEIPT_PROOF = {
    "events": list_of(AnyEvent),
    "prev": str,
    "salts": list[str | None],
    "opened": Receipt,
}
"""The fields that let a viewer recompute the hash that `opened` signs."""

AnySnapshot = _snapshots("Snapshot")
AnyJoinAnswer = _snapshots(
    "JoinAnswer", "A snapshot, with a receipt.", receipt=Receipt, **RECEIPT_PROOF
)
AnyCommandAnswer = _snapshots(
    "CommandAnswer",
    "The snapshot just after a command, with the events that it caused and a receipt.",
    receipt=Receipt,
    **RECEIPT_PROOF,
)
