"""What players do with ladders: create, enter, leave, remove an entrant, stop."""

from typing import Annotated, Literal, NotRequired, TypedDict

from domain.errors import RuleViolation, invalid
from domain.games.registry import GAMES
from domain.log.events import MoveSeconds
from domain.log.schema import Between, Name
from service.choices import BotName, GameName
from service.ladders import log
from service.ladders.ladder import Ladder
from service.ladders.records import Absence, Opened, Record
from service.ladders.standings import LadderDetail, detail
from service.names import check_name, id_of
from service.players import registered_name
from service.store import claims, keys
from service.tables.access import Visitor
from service.wiring import Service

MOST_ENTRANTS = 100


class NewLadder(TypedDict):
    """`players` is seats a game; `games` the number to stop at (1,000); `bots` are house bots.

    An entrant plays `concurrency` games at once (8), with `move_seconds` (60) for a move. Only the
    players named in `allowed` may enter, if it is given. With `wait_for_player`, house bots play
    only while a player is entered.
    """

    name: Annotated[str, Between(1, 64)]
    game: GameName
    players: Annotated[int, Between(1, 99)]
    bots: NotRequired[Annotated[list[BotName], Between(0, 10)]]
    games: NotRequired[Annotated[int, Between(1, 10_000)]]
    move_seconds: NotRequired[MoveSeconds]
    concurrency: NotRequired[Annotated[int, Between(1, 32)]]
    allowed: NotRequired[Annotated[list[Name], Between(0, MOST_ENTRANTS)] | None]
    wait_for_player: NotRequired[bool]


class Entry(TypedDict):
    """Where an entrant stands with a ladder."""

    ladder: str
    name: str
    status: Literal["entered", Absence]


def create(service: Service, visitor: Visitor, asked: NewLadder) -> LadderDetail:
    me, ladder_id = visitor.me, claims.recall(service.db, visitor.stamp)
    opened = _terms(service, me.name, asked)
    if ladder_id is None:
        service.quotas.check_room("ladders", me.name)
        service.quotas.spend("ladder_changes", me.id)
        if opened["bots"]:
            service.quotas.spend_bot_games(me.id, visitor.address, opened["games"])
        ladder_id = claims.claim(service.db, visitor.stamp, keys.new_id(service.clock.micros()))
    log.create(service, {**opened, "id": ladder_id})
    stored = log.load(service, ladder_id)
    return detail(Ladder(stored.terms, stored.created_at, stored.head))


def enter(service: Service, ladder_id: str, visitor: Visitor) -> Entry:
    me = visitor.me

    def decide(ladder: Ladder) -> list[Record]:
        entrant, allowed = ladder.entrants.get(me.name), ladder.terms["allowed"]
        if allowed is not None and me.name not in allowed:
            raise RuleViolation(
                "forbidden", "this ladder is only for the players that its creator named"
            )
        if entrant and entrant.status == "removed":
            raise RuleViolation("forbidden", "this ladder's creator has removed you from it")
        if ladder.status != "running":
            raise RuleViolation("not_running", f"this ladder has {ladder.status}; enter another")
        if entrant and entrant.status == "entered":
            return []
        if not entrant and len(ladder.entrants) >= MOST_ENTRANTS:
            raise RuleViolation(
                "seat_taken", f"this ladder has {MOST_ENTRANTS} entrants; enter another"
            )
        service.quotas.spend("ladder_changes", me.id)
        return [{"type": "entered", "name": me.name}]

    if not claims.recall(service.db, visitor.stamp):
        log.amend(service, ladder_id, decide)
        claims.claim(service.db, visitor.stamp, "entered")
    return {"ladder": ladder_id, "name": me.name, "status": "entered"}


def withdraw(service: Service, ladder_id: str, visitor: Visitor, other: str | None) -> Entry:
    """The caller leaves, or as the creator removes the entrant named `other` for good."""
    me = visitor.me
    wanted = id_of(me.name if other is None else other)
    reason: Absence = "left" if wanted == me.id else "removed"

    def name_in(ladder: Ladder) -> str:
        for name in ladder.entrants:
            if id_of(name) == wanted:
                return name
        raise RuleViolation("not_found", "this ladder has no such entrant; its standings list them")

    def decide(ladder: Ladder) -> list[Record]:
        if reason == "removed":
            _require_creator(ladder, me.name, "remove an entrant")
        name = name_in(ladder)
        if ladder.entrants[name].status in (reason, "removed"):
            return []
        return [{"type": "withdrew", "name": name, "reason": reason}]

    ladder = log.amend(service, ladder_id, decide)
    entrant = ladder.entrants[name_in(ladder)]
    return {"ladder": ladder_id, "name": entrant.name, "status": entrant.status}


def stop(service: Service, ladder_id: str, visitor: Visitor) -> LadderDetail:
    def decide(ladder: Ladder) -> list[Record]:
        _require_creator(ladder, visitor.me.name, "stop it")
        return [{"type": "stopped"}] if ladder.status == "running" else []

    return detail(log.amend(service, ladder_id, decide))


def _terms(service: Service, creator: str, asked: NewLadder) -> Opened:
    game, bots, allowed = GAMES[asked["game"]], asked.get("bots", []), asked.get("allowed")
    check_name(asked["name"])
    if asked["players"] not in game.seats:
        raise invalid("players", f"{game.title} is for {game.seats[0]} to {game.seats[-1]} players")
    if len(set(bots)) < len(bots):
        raise invalid("bots", "no entrant meets itself, so name each house bot once")
    if allowed is not None:
        allowed = list(dict.fromkeys(registered_name(service, name, "allowed") for name in allowed))
        if len(allowed) + len(bots) < asked["players"]:
            raise invalid("allowed", "with `bots`, these are too few to fill a table; name more")
    return {
        "type": "opened",
        "id": "",
        "name": asked["name"],
        "game": game.name,
        "players": asked["players"],
        "games": asked.get("games", 1000),
        "move_seconds": asked.get("move_seconds", 60),
        "concurrency": asked.get("concurrency", 8),
        "wait_for_player": asked.get("wait_for_player", False),
        "creator": creator,
        "bots": bots,
        "allowed": allowed,
    }


def _require_creator(ladder: Ladder, name: str, deed: str) -> None:
    if name != ladder.terms["creator"]:
        raise RuleViolation("forbidden", f"only a ladder's creator may {deed}")
