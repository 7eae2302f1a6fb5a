"""Create a table: check its seats and options, and make the first event of its log."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import invalid
from domain.games.interface import Game
from domain.log.chain import Event, to_event
from domain.log.events import FORMAT_VERSION, Created, Place, TableOptions
from domain.log.randomness import commitment
from domain.log.timestamps import Timestamp
from roost.evidence.protocol.hashes import NO_HASH

_DEFAULTS: TableOptions = {"move_seconds": 60, "bot_delay_ms": 1500, "private": False}


def resolve_options(game: Game[Any], asked: Mapping[str, Any], seats: int) -> dict[str, Any]:
    """The options to store, with every default written out."""
    shared = {name: asked.get(name, default) for name, default in _DEFAULTS.items()}
    return {**shared, **game.resolve_options(asked, seats)}


def created_event(
    game_id: str,
    game: Game[Any],
    places: Sequence[Place],
    options: Mapping[str, Any],
    seed: bytes,
    now: Timestamp,
    *,
    creator: str | None = None,
    ladder: str | None = None,
    rematch_of: str | None = None,
) -> Event:
    """Make a log's first event. It holds the seed's hash, so the seed cannot be changed later."""
    _check_places(game, places)
    created: Created = {
        "type": "created",
        "format": FORMAT_VERSION,
        "rules": game.version,
        "id": game_id,
        "game": game.name,
        "commitment": commitment(seed),
        "creator": creator,
        "seats": list(places),
        "options": resolve_options(game, options, len(places)),
        "ladder": ladder,
        "rematch_of": rematch_of,
    }
    return to_event(created, seed, NO_HASH, 1, now)


def _check_places(game: Game[Any], places: Sequence[Place]) -> None:
    if len(places) not in game.seats:
        sizes = f"{game.seats[0]} to {game.seats[-1]}"
        raise invalid("seats", f"{game.title} is for {sizes} players, not {len(places)}")
    if any((place["kind"] == "open") != (place["name"] is None) for place in places):
        raise invalid("seats", "an open seat has no name, and every other seat has one")
    reserved = [place["name"] for place in places if place["kind"] == "reserved"]
    if len(set(reserved)) < len(reserved):
        raise invalid("seats", "a player holds at most one seat; reserve each name once")
