"""The games that are played here."""

from collections.abc import Iterable
from typing import Any, TypedDict

from domain.bots import HOUSE_BOTS, house_bots_for
from domain.bots.names import is_newer_bot
from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.schema import by_type, fields_of
from domain.table.creation import resolve_options
from domain.text import join_words
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import OPTIONS
from service.errors import RequestError
from service.use_cases import UseCases

blueprint = ApiBlueprint("Games", __name__)


class Rules(TypedDict):
    """A game that is played here. `options` gives each option's default."""

    name: str
    title: str
    summary: str
    min_seats: int
    max_seats: int
    options: dict[str, Any]
    commands: list[str]
    bots: list[str]
    all_bots: list[str]


class Catalogue(TypedDict):
    games: list[Rules]
    bots: list[str]
    all_bots: list[str]


def _usual(bots: Iterable[str]) -> list[str]:
    """Leave out the newer bots: released clients take their defaults from the field `bots`."""
    return [bot for bot in bots if not is_newer_bot(bot)]


def _rules(game: Game[Any]) -> Rules:
    defaults = resolve_options(game, {}, game.seats[0])
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "min_seats": game.seats[0],
        "max_seats": game.seats[-1],
        "options": {name: defaults.get(name) for name in fields_of(OPTIONS[game.name])},
        "commands": [*by_type(game.shapes.move), "resign"],
        "bots": _usual(house_bots_for(game)),
        "all_bots": house_bots_for(game),
    }


@blueprint.add("GET /v1/rules", Catalogue)
def all_rules(call: Call, uses: UseCases) -> Catalogue:
    """The games, their options and the house bots."""
    games = [_rules(game) for game in GAMES.values()]
    return {"games": games, "bots": _usual(HOUSE_BOTS), "all_bots": list(HOUSE_BOTS)}


@blueprint.add("GET /v1/rules/{game}", Rules)
def rules(call: Call, uses: UseCases, game: str) -> Rules:
    """One game, its options and its house bots."""
    if game not in GAMES:
        raise RequestError("not_found", f"there is no such game; the games are {join_words(GAMES)}")
    return _rules(GAMES[game])
