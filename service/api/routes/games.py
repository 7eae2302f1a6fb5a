"""Rules, and tables before and after play."""

from typing import Annotated, Any, NotRequired, TypedDict

from domain.bots import HOUSE_BOTS
from domain.errors import RuleViolation
from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.events import Entropy
from domain.log.schema import Between, Name, SeatNumber, by_type, fields_of
from domain.table.creation import resolve_options
from domain.table.state import Status
from domain.table.views import Summary
from domain.text import join_words
from service.api import schemas
from service.api.routes.paging import ListPage, list_limit
from service.api.routing import Call, Routes
from service.api.shapes import OPTIONS, AnyJoinAnswer, AnyOptions, AnySnapshot, compose
from service.choices import BotName, GameName
from service.tables import lobby, viewing

routes = Routes("Games")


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


class Catalogue(TypedDict):
    games: list[Rules]
    bots: list[str]


class SeatWanted(TypedDict, total=False):
    """Empty for a seat that is open to anyone; else reserved for a `player`, or a house `bot`'s."""

    player: Name
    bot: BotName


class NewTable(TypedDict):
    """Creating a game seats nobody, so its seed is committed before any entropy is known."""

    game: GameName
    seats: Annotated[list[SeatWanted], Between(0, 99)]
    options: NotRequired[dict[str, Any]]


class Joining(TypedDict, total=False):
    """Without `seat`, your reserved one or the first open one. `entropy` goes into each shuffle."""

    seat: SeatNumber
    entropy: Entropy


class GameFilter(ListPage, total=False):
    """`player` is a name. `limit` is 50 unless given, and counts as 200 at most."""

    game: GameName
    status: Status
    player: Name
    ladder: str


class GameList(TypedDict):
    games: list[Summary]
    next: str | None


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
        "bots": list(HOUSE_BOTS),
    }


@routes.add("GET /v1/rules", Catalogue)
def all_rules(call: Call) -> Catalogue:
    """The games, their options and the house bots."""
    return {"games": [_rules(game) for game in GAMES.values()], "bots": list(HOUSE_BOTS)}


@routes.add("GET /v1/rules/{game}", Rules)
def rules(call: Call) -> Rules:
    """One game, its options and its house bots."""
    if call.id not in GAMES:
        raise RuleViolation(
            "not_found", f"there is no such game; the games are {join_words(GAMES)}"
        )
    return _rules(GAMES[call.id])


@routes.add(
    "POST /v1/games",
    AnySnapshot,
    status=201,
    player=True,
    body=compose("NewGame", NewTable, options=NotRequired[AnyOptions]),
    own_check=True,
    examples={
        "against a bot": {"game": "piou-piou", "seats": [{}, {"bot": "heuristic"}]},
        "private, for three": {
            "game": "cluk-cluk",
            "seats": [{}, {}, {"bot": "random"}],
            "options": {"private": True, "move_seconds": 30, "scramble": "ordered"},
        },
    },
)
def create_game(call: Call) -> dict[str, Any]:
    """Lay a table. The game starts when its last seat is taken."""
    asked = schemas.load(NewTable, call.body)
    options = schemas.load(OPTIONS[asked["game"]], asked.get("options", {}), within="options")
    return lobby.create(call.service, call.visitor, GAMES[asked["game"]], asked["seats"], options)


@routes.add("GET /v1/games", GameList, query=GameFilter, cost=5)
def list_games(call: Call) -> GameList:
    """Games that are not private, newest first."""
    query = {**call.query, "limit": list_limit(call.query)}
    games, following = viewing.games_page(call.service, **query)
    return {"games": games, "next": following}


@routes.add(
    "POST /v1/games/{id}/join",
    AnyJoinAnswer,
    player=True,
    body=Joining,
    refusals=(403, 409),
    examples={"with entropy": {"entropy": "three brown hens"}},
)
def join(call: Call) -> dict[str, Any]:
    """Take a seat. Joining again changes nothing."""
    seat, entropy = call.body.get("seat"), call.body.get("entropy")
    return lobby.join(call.service, call.id, call.visitor, seat, entropy)


@routes.add("DELETE /v1/games/{id}/join", AnySnapshot, player=True, refusals=(403, 409))
def leave(call: Call) -> dict[str, Any]:
    """Give your seat back, while the game is waiting."""
    return lobby.leave(call.service, call.id, call.visitor)


@routes.add("DELETE /v1/games/{id}", AnySnapshot, player=True, refusals=(403, 409))
def cancel(call: Call) -> dict[str, Any]:
    """Cancel a waiting game that you created. Its log stays."""
    return lobby.cancel(call.service, call.id, call.visitor)


@routes.add(
    "POST /v1/games/{id}/rematch", AnySnapshot, status=201, player=True, refusals=(403, 409)
)
def rematch(call: Call) -> dict[str, Any]:
    """The one follow-up game, however many ask. Seats are reserved, and each player joins again."""
    return lobby.rematch(call.service, call.id, call.visitor)
