"""Before the first move and after the last: creating, joining, leaving, cancelling, rematches."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import RuleViolation, invalid
from domain.games.interface import Game
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from service.players import registered_name
from service.store import claims, keys
from service.store.database import Unavailable
from service.store.game_log import GameLog, Secrets
from service.tables.access import Visitor, open_game
from service.tables.amending import Outcome, amend
from service.tables.viewing import picture
from service.wiring import Service


def create(
    service: Service,
    visitor: Visitor,
    game: Game[Any],
    seats: Sequence[Mapping[str, str]],
    options: Mapping[str, Any],
) -> dict[str, Any]:
    game_id = claims.recall(service.db, visitor.stamp)
    places = [_place(service, seat, f"seats.{number}") for number, seat in enumerate(seats)]
    if game_id is None:
        # A table that cannot be laid must use up neither a quota nor its key.
        created_event("", game, places, options, bytes(SEED_BYTES), service.clock.now())
        _spend(service, visitor, places)
        game_id = claims.claim(service.db, visitor.stamp, keys.new_id(service.clock.micros()))
    log = lay_table(service, game_id, game, places, options, creator=visitor.me.name)
    return picture(service, log, log.table_at(_opening_seq(log)), visitor)


def lay_table(
    service: Service,
    game_id: str,
    game: Game[Any],
    places: Sequence[Place],
    options: Mapping[str, Any],
    *,
    creator: str | None = None,
    ladder: str | None = None,
    rematch_of: str | None = None,
) -> GameLog:
    """Create the game of this id, unless it exists. A ladder seats its entrants itself."""
    seed, now = secrets.token_bytes(SEED_BYTES), service.clock.now()
    origin = {"creator": creator, "ladder": ladder, "rematch_of": rematch_of}
    referee = Referee.for_new_game(
        created_event(game_id, game, places, options, seed, now, **origin), seed
    )
    for place in places if ladder else ():
        if place["kind"] == "reserved" and place["name"]:
            referee.join(place["name"])
    invite = secrets.token_urlsafe(18) if options.get("private") else None
    log = service.games.create(referee.events, referee.table, Secrets(seed, invite))
    if log := log or service.games.load(game_id):
        return log
    raise Unavailable("it lost the game just made")


def join(
    service: Service, game_id: str, visitor: Visitor, seat: int | None, entropy: str | None
) -> dict[str, Any]:
    name = visitor.me.name

    def judge(referee: Referee) -> None:
        referee.join(name, seat, entropy)
        if referee.events:
            service.quotas.check_room("seated", name)

    if seq := claims.recall(service.db, visitor.stamp):
        log = open_game(service, game_id, visitor)
        return _with_receipt(service, Outcome(log, log.table_at(int(seq)), []), visitor)
    outcome = amend(service, game_id, visitor, judge)
    if not outcome.events:
        # Joining again appends nothing, so the log cannot remember this request's answer.
        claims.claim(service.db, visitor.stamp, str(outcome.table.seq))
    return _with_receipt(service, outcome, visitor)


def leave(service: Service, game_id: str, visitor: Visitor) -> dict[str, Any]:
    outcome = amend(service, game_id, visitor, lambda r: r.unseat(visitor.seat(r.table)))
    return picture(service, outcome.log, outcome.table, visitor)


def cancel(service: Service, game_id: str, visitor: Visitor) -> dict[str, Any]:
    def judge(referee: Referee) -> None:
        if visitor.me.name != referee.table.created["creator"]:
            raise RuleViolation("forbidden", "only its creator may cancel a game")
        referee.cancel()

    outcome = amend(service, game_id, visitor, judge)
    return picture(service, outcome.log, outcome.table, visitor)


def rematch(service: Service, game_id: str, visitor: Visitor) -> dict[str, Any]:
    table = open_game(service, game_id, visitor).table
    # A seat that was only reserved counts too, or a cancelled rematch would be a dead end.
    if table.seat_of(visitor.me.name, "reserved") is None:
        visitor.seat(table)
    if not table.result:
        raise RuleViolation(
            "not_finished", "a rematch follows a finished game; play this one out first"
        )
    places: list[Place] = [
        {"kind": "reserved" if seat.kind == "player" else seat.kind, "name": seat.name}
        for seat in table.seats
    ]
    if not (claimed := service.db.call("GET", keys.rematch(game_id))):
        _spend(service, visitor, places)
        new_id = keys.new_id(service.clock.micros()).encode()
        claimed = service.db.call("SET", keys.rematch(game_id), new_id, "NX", "GET") or new_id
    origin = {"creator": visitor.me.name, "rematch_of": game_id}
    log = lay_table(service, claimed.decode(), table.game, places, table.options, **origin)
    seq = claims.claim(service.db, visitor.stamp, str(log.table.seq))
    if int(seq) > log.table.seq:
        log = open_game(service, log.table.id, visitor)
    return picture(service, log, log.table_at(int(seq)), visitor)


def _place(service: Service, seat: Mapping[str, str], field: str) -> Place:
    if "player" in seat and "bot" in seat:
        raise invalid(field, "a seat is a player's or a house bot's, not both")
    if "player" in seat:
        name = registered_name(service, seat["player"], f"{field}.player")
        return {"kind": "reserved", "name": name}
    return {"kind": "bot", "name": seat["bot"]} if "bot" in seat else {"kind": "open", "name": None}


def _spend(service: Service, visitor: Visitor, places: Sequence[Place]) -> None:
    creator = visitor.me
    service.quotas.check_room("hosted", creator.name)
    service.quotas.spend("games", creator.id)
    if any(place["kind"] == "bot" for place in places):
        service.quotas.spend_bot_games(creator.id, visitor.address, 1)


def _opening_seq(log: GameLog) -> int:
    """Where creating left the log: a table of house bots is dealt at once, up to its first wait."""
    if any(seat.kind != "bot" for seat in log.table.seats):
        return 1
    seq = 1
    while log.events(seq - 1, seq)[0]["type"] != "awaited":
        seq += 1
    return seq


def _with_receipt(service: Service, outcome: Outcome, visitor: Visitor) -> dict[str, Any]:
    log, table, _ = outcome
    receipt = service.signer.receipt(table.id, table.seq, table.hash)
    return {**picture(service, log, table, visitor), "receipt": receipt}
