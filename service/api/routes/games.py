"""Games before and after play: creating, listing, joining and rematches."""

from typing import Annotated, Any, NotRequired, TypedDict

from domain.games.registry import GAMES
from domain.log.events import Entropy
from domain.log.schema import Between, Name, SeatNumber
from domain.table.views import Summary
from service.api import schemas
from service.api.calls import Call
from service.api.routes import filters
from service.api.routes.paging import ListPage, list_span
from service.api.routing import ApiBlueprint
from service.api.shapes import OPTIONS, AnyJoinAnswer, AnyOptions, AnySnapshot, Signed, compose
from service.common.choices import BotName, GameName
from service.common.proposals import Proposal
from service.games.results import Found, GameAt
from service.games.writer import Outcome
from service.use_cases import UseCases

blueprint = ApiBlueprint("Games", __name__)


class SeatWanted(TypedDict, total=False):
    """Empty for a seat that is open to anyone; else reserved for a `player`, or a house `bot`'s."""

    player: Name
    bot: BotName


class NewTable(TypedDict):
    """Creating a game does not seat you: call `join`. Its seed is committed before anyone joins."""

    game: GameName
    seats: Annotated[list[SeatWanted], Between(0, 99)]
    options: NotRequired[dict[str, Any]]


class Joining(TypedDict, total=False):
    """Without `seat`, your reserved one or the first open one. `entropy` goes into each shuffle."""

    seat: SeatNumber
    entropy: Entropy
    signed: Signed
    proof: Annotated[str, Between(160, 160)]


class Leaving(TypedDict, total=False):
    """`signed` is needed if your seat has a key."""

    signed: Signed


class GameFilter(filters.Filters, ListPage, total=False):
    """Filters combine. `player`, `opponent`, `winner` and `loser` are names.

    `since` and `until` bound `created_at`. Each is a date (a whole day in UTC, included) or a
    timestamp with an offset (`since` is included, `until` is not). `limit` is 50 unless given, and
    counts as 200 at most.
    """


class GameList(TypedDict):
    games: list[Summary]
    next: str | None


@blueprint.add(
    "POST /v1/games",
    AnySnapshot,
    status=201,
    player=True,
    body=compose("NewGame", NewTable, options=NotRequired[AnyOptions]),
    checks_body=True,
    examples={
        "Cluk Cluk against a bot, with no clock": {
            "game": "cluk-cluk",
            "seats": [{}, {"bot": "heuristic"}],
            "options": {"move_seconds": None, "bot_delay_ms": 0},
        },
        "Piou Piou against a bot, with no clock": {
            "game": "piou-piou",
            "seats": [{}, {"bot": "heuristic"}],
            "options": {"move_seconds": None, "bot_delay_ms": 0, "first_seat": 0},
        },
        "private, for three": {
            "game": "cluk-cluk",
            "seats": [{}, {}, {"bot": "random"}],
            "options": {"private": True, "move_seconds": 600, "scramble": "ordered"},
        },
    },
)
def create_game(call: Call, uses: UseCases) -> Proposal[GameAt]:
    """Create a table. The game starts when its last seat is taken."""
    asked = schemas.load(NewTable, call.body)
    options = schemas.load(OPTIONS[asked["game"]], asked.get("options", {}), within="options")
    return uses.lobby.create(call.caller, GAMES[asked["game"]], asked["seats"], options)


@blueprint.add("GET /v1/games", GameList, query=GameFilter, cost=5)
def list_games(call: Call, uses: UseCases) -> Found:
    """Games that are not private, newest first."""
    search = filters.search_of(call.query, uses.accounts)
    return uses.game_queries.search(search, *list_span(call.query))


@blueprint.add(
    "POST /v1/games/{id}/join",
    AnyJoinAnswer,
    for_runners=True,
    player=True,
    body=Joining,
    priority="urgent",
    errors=("forbidden", "seat_taken", "not_running", "stale"),
    examples={"with entropy": {"entropy": "three brown hens"}},
)
def join(call: Call, uses: UseCases, id: str) -> Proposal[Outcome]:
    """Take a seat. Joining again changes nothing."""
    seat, entropy = call.body.get("seat"), call.body.get("entropy")
    signed, proof = call.body.get("signed"), call.body.get("proof")
    return uses.lobby.join(id, call.caller, seat, entropy, signed, proof)


@blueprint.add(
    "DELETE /v1/games/{id}/join",
    AnySnapshot,
    player=True,
    errors=("not_seated", "forbidden", "illegal_move", "not_running"),
)
def leave(call: Call, uses: UseCases, id: str) -> GameAt:
    """Give your seat back, while the game is waiting. A seat with a key uses `POST …/leave`."""
    log, table, *_ = uses.lobby.leave(id, call.caller, None)
    return GameAt(log, table)


@blueprint.add(
    "POST /v1/games/{id}/leave",
    AnyJoinAnswer,
    player=True,
    body=Leaving,
    errors=("not_seated", "forbidden", "illegal_move", "not_running", "stale"),
    examples={"from a seat with no key": {}},
)
def leave_with_receipt(call: Call, uses: UseCases, id: str) -> Outcome:
    """Give your seat back, while the game is waiting, and get a receipt."""
    return uses.lobby.leave(id, call.caller, call.body.get("signed"))


@blueprint.add(
    "DELETE /v1/games/{id}",
    AnySnapshot,
    player=True,
    errors=("forbidden", "illegal_move", "not_running"),
)
def cancel(call: Call, uses: UseCases, id: str) -> GameAt:
    """Cancel a waiting game that you created. Its log stays."""
    return uses.lobby.cancel(id, call.caller)


@blueprint.add(
    "POST /v1/games/{id}/decline", AnySnapshot, player=True, errors=("forbidden", "not_running")
)
def decline(call: Call, uses: UseCases, id: str) -> GameAt:
    """Say no to a seat that is reserved for you. That cancels the table.

    Its snapshots then have `declined_by`. A ladder's seat cannot be declined.
    """
    return uses.lobby.decline(id, call.caller)


@blueprint.add(
    "POST /v1/games/{id}/rematch",
    AnySnapshot,
    status=201,
    player=True,
    errors=("not_seated", "forbidden", "not_finished"),
)
def rematch(call: Call, uses: UseCases, id: str) -> Proposal[GameAt]:
    """The one follow-up game, however many ask. Seats are reserved, and each player joins again.

    Once that game has been played or cancelled, the answer is the next one.
    """
    return uses.rematches.ask(id, call.caller)
